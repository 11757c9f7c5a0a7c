import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import * as pith from 'pith-codec';
import { failures, onAFullStack } from './failures.mjs';
import { command, fromCheckout, vectors } from './helpers.mjs';

const orders = fromCheckout('examples/data/orders.json');
const minified = JSON.stringify(JSON.parse(orders));
const utf8 = (text) => new TextEncoder().encode(text);
const nested = (depth) => '{"a":['.repeat(depth / 2) + ']}'.repeat(depth / 2);

function history(...results) {
  return results.flatMap((content, i) => [
    { role: 'assistant', content: [{ type: 'tool_use', id: `c${i}`, name: 'orders', input: {} }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: `c${i}`, content }] },
  ]);
}

test('the vectors pass', () => {
  assert.ok(vectors.length > 700);
  assert.deepEqual(failures(pith, vectors), []);
});

test("the bytes are the command's", () => {
  assert.deepEqual(utf8(pith.encode(orders)), command(orders, 'encode'));
  const text = pith.encode(String(orders), { profile: 'p', root: 'é', revision: 'v', minify: true, legend: false, maxVersion: 1 });
  assert.deepEqual(utf8(text), command(orders, 'encode', ...'--profile p --root é --revision v --minify --no-legend --max-version 1'.split(' ')));
  const large = fromCheckout('schemas/vectors/text.json');
  assert.deepEqual(pith.encodeBinary(large), command(large, 'encode', '-e', 'binary'));

  const [first, ...others] = JSON.parse(orders).data.map((order) => JSON.stringify(order));
  const dictionary = pith.train(others);
  assert.deepEqual(dictionary.toBytes(), command(others.join('\n'), 'train', '-'));
  writeFileSync('orders.pithd', dictionary.toBytes());
  const frame = pith.encodeBinary(first, { dictionary });
  assert.deepEqual(frame, command(first, 'encode', '-e', 'binary', '--dictionary', 'orders.pithd'));
  assert.throws(() => pith.decode(frame), { code: 'missing-dictionary', message: new RegExp(dictionary.id) });
  assert.equal(pith.decode(frame, { dictionary }), first);

  const request = JSON.stringify(history(minified, minified));
  assert.deepEqual(utf8(pith.messages(request)), command(request, 'messages'));
});

test('values and texts come back', () => {
  for (const value of [null, true, [1.5, 'é😀\ud800'], { a: {} }]) assert.deepEqual(JSON.parse(pith.decode(pith.encode(value))), value);
  for (const text of ['\ufeff[1,\r\n 12345678901234567890]', `"${'😀'.repeat(5_000_000)}"`]) assert.equal(pith.decode(pith.encode(text)), text);
  assert.equal(pith.decode(pith.encodeBinary(Buffer.from('\ufeff["é"]', 'utf16le'))), '["é"]');
});

test('refusals have codes and places', () => {
  assert.throws(() => pith.encode('[1,\nx]'), { name: 'PithError', line: 2 });
  assert.throws(() => pith.encode('"\ud800"'), { code: 'not-unicode' });
  for (const value of [undefined, { a: new Map() }, Promise.resolve(1)]) assert.throws(() => pith.encode(value), TypeError);
  assert.throws(() => pith.encode([NaN]), { code: 'json-not-finite' });
  assert.throws(() => pith.decode(pith.encode(1), { revision: 'v' }), { code: 'wrong-revision' });
});

test('too deep a nesting is a refusal', () => {
  for (const encode of [pith.encode, pith.encodeBinary]) {
    assert.equal(pith.decode(encode(nested(1000))), nested(1000));
    assert.throws(() => encode(nested(1002), { limits: { depth: 100_000 } }), { code: 'too-deep' });
    assert.throws(() => encode(JSON.parse(nested(100_000))), { code: 'too-deep' });
  }
  assert.throws(() => pith.decode(command(nested(9000), 'encode')), { code: 'too-deep' });
});

test('a conversation outlives a stack that runs out', () => {
  const [conversation, twin, deep] = [new pith.Conversation(), new pith.Conversation(), nested(1000)];
  assert.equal(conversation.add(orders), twin.add(orders));
  const second = twin.add(orders);
  assert.equal(onAFullStack(() => pith.encode(deep)), 'too-deep');
  assert.equal(conversation.add(orders), second);
});

test('messages leave their argument alone, and name what they skip', () => {
  const given = history(minified, minified);
  const smaller = pith.messages(given);
  assert.ok(JSON.stringify(smaller).length < JSON.stringify(given).length / 2);
  for (const same of [given, pith.decodeMessages(smaller), pith.messages(given, { exclude: ['ord*'] })]) {
    assert.deepEqual(same, history(minified, minified));
  }
  const warnings = [];
  pith.messages(smaller.slice(2), { onWarning: (warning) => warnings.push(warning) });
  assert.match(warnings.join(), /missing-text/);
});

test('messages hand on what is not JSON', () => {
  const tool = Object.defineProperty({ name: 'orders', run() {}, since: new Date(0), count: 1n }, 'parse', { value: JSON.parse });
  const request = Object.freeze({ tools: [tool], messages: history(minified) });
  const smaller = pith.messages(request);
  assert.equal(smaller.tools, request.tools);
  assert.match(smaller.messages[1].content[0].content, /^pith2 /);
  assert.notEqual(pith.messages(request.messages, { exclude: 'orders' }), request.messages);
});

test('a conversation goes on after thousands of others', () => {
  const [conversation, twin] = [new pith.Conversation(), new pith.Conversation()];
  assert.equal(conversation.add(orders), twin.add(orders));
  const second = twin.add(orders);
  for (let i = 0; i < 2500; i++) new pith.Conversation();
  assert.equal(conversation.add(orders), second);
});

test('CommonJS can require it', { skip: !process.features.require_module && 'this Node cannot require a module' }, () => {
  assert.equal(createRequire(import.meta.url)('pith-codec').encode, pith.encode);
});
