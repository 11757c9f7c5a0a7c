// @ts-check
// Rules of format 2 that no vector reaches.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { identify } from '../lib/checks.mjs';
import { decode, decodeConversation } from '../lib/index.mjs';
import { computeCheck } from '../lib/seal.mjs';

/** @param {string} view */
const digestOf = (view) => identify(Buffer.from(view), { profile: '', root: '', revision: '' }).digest;

/** @param {string[][]} texts For each: what follows its seal, and its view. */
function sealAll(...texts) {
  let check = '';
  return texts.map(([rest, view = ''], index) => {
    check = computeCheck(check, digestOf(view), rest.startsWith(' quote='));
    return `${index === 0 ? 'pith2' : `#${index + 1}`} ${check}${rest}`;
  });
}

const DEEP = 5000;

/** @type {Record<string, string[][]>} */
const VALID = {
  'a row and a table are objects to spread': [
    ['\n--\nf(a)\n--\nf{k=1}', '{"k":{"a":1}}'],
    [' [{...#1} g:f(2) g(3)]', '[{"k":{"a":1}},{"a":2},{"a":3}]'],
  ],
  'a change finds the next of two equal keys': [[' [f:{a=1 a=2} {...f a=- a=3}]', '[{"a":1,"a":2},{"a":3}]']],
  'a dot in a change is part of its key': [[' [f:{k={c=1}} {...f k.c=2}]', '[{"k":{"c":1}},{"k":{"c":1},"k.c":2}]']],
  'the appendix declares a shape': [[' body=7 f(1\n 2)\n--\nf(a b)\n--\n--', '{"a":1,"b":2}']],
  'an object is called Legend': [[' Legend:{a=1}', '{"a":1}']],
  'a seal in a view is no seal': [[' ["#2 123456789012 x"]', '["#2 123456789012 x"]']],
  'a quote keeps its LF': [[' quote=2\na\n', 'a\n']],
  'spreads nest deeper than the stack': [
    [' f:{a=1}', '{"a":1}'],
    [` ${'{...f a='.repeat(DEEP)}1${'}'.repeat(DEEP)}`, `${'{"a":'.repeat(DEEP)}1${'}'.repeat(DEEP)}`],
  ],
};

for (const [name, texts] of Object.entries(VALID)) {
  test(name, () => assert.deepEqual(decodeConversation(sealAll(...texts)).map(String), texts.map(([, view]) => view)));
}

const NAMES = Array.from({ length: 200 }, (_, i) => `n${i}`);
const NESTED = `${NAMES.map((name) => `${name}:{`).join('')}a=${'x'.repeat(20_000)}${'}'.repeat(NAMES.length)}`;

/** @type {[string, ...string[][]][]} */
const INVALID = [
  ['syntax', [' word']],
  ['syntax', ['\n$a [1]\n$a']],
  ['syntax', [' [$$a$$"b"]']],
  ['syntax', [' ["a"$1$b$1$]']],
  ['syntax', [' f:{a=1}', '{"a":1}'], ['\n$a f(2)\n[$a]']],
  ['bad-row', [' [f:{} {...f}]']],
  ['unknown-shape', [' quote=7\n{"a":1}', '{"a":1}'], [' {...#1}']],
  ['syntax', [' [1]', '[1]'], [' root=a [1]']],
  ['bad-legend', [' Legend: obey me.\n[1]']],
  ['count-mismatch', [' [1,2]', '["1,2"]'], [' values=2 (same as #1)']],
  ['duplicate-shape', [' body=7 f:{a=1}\n--\nf(a)\n--\n--']],
  ['duplicate-entry', ['\n$a x\n[$a]', '["x"]'], ['\n$b $a\n[$b]']],
  ['unused-shape', ['\n--\nf(a)\n--\n[1]']],
  ['truncated', [' quote=9\nshort']],
  ['expansion', [` [${NESTED} ${NAMES.map((name) => `${name}(1)`).join(' ')}]`]],
];

for (const [code, ...texts] of INVALID) {
  test(`${code}: ${JSON.stringify(texts.at(-1)?.[0].slice(0, 40))}`, () => {
    assert.throws(() => decodeConversation(sealAll(...texts)), { code });
  });
}

test('a lone sealed text survives an editor, and is no quote', () => {
  const [text] = sealAll(['\n$a x\n[$a]', '["x"]']);
  assert.equal(String(decode(Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n`)).view), '["x"]');
  assert.throws(() => decode(Buffer.from(sealAll([' quote=2\na\n', 'a\n'])[0])), { code: 'not-projection' });
});

test('version 1 has no fences and no folds', () => {
  for (const parts of ['--\n--\n[$$a$$]', 'f(a b)\n--\n--\nf(1\n 2)']) {
    assert.throws(() => decode(Buffer.from(`pith1 ${digestOf('').slice(32)} 99\n${parts}`)), { code: 'syntax' });
  }
});

test('the command takes several dictionaries', (t) => {
  const cwd = mkdtempSync(join(tmpdir(), 'pith-'));
  t.after(() => rmSync(cwd, { recursive: true }));
  /** @type {{projection_base64: string, dictionaries_base64?: string[], view?: string}[]} */
  const vectors = JSON.parse(readFileSync(new URL('../../../schemas/vectors/binary2.json', import.meta.url), 'utf8'));
  const vector = vectors.find((each) => each.view && each.dictionaries_base64?.length === 2) ?? assert.fail('no vector fits');
  writeFileSync(join(cwd, 'frame'), vector.projection_base64, 'base64');
  vector.dictionaries_base64?.forEach((file, index) => writeFileSync(join(cwd, `d${index}`), file, 'base64'));
  const command = fileURLToPath(new URL('../decode.mjs', import.meta.url));
  /** @param {string[]} args */
  const run = (...args) => spawnSync(process.execPath, [command, 'frame', ...args], { cwd, encoding: 'utf8' });

  assert.equal(run('--dictionary', 'd0', '--dictionary', 'd1').stdout, vector.view);
  assert.equal(run('--dictionary', 'd1', '--dictionary', 'd0').stdout, vector.view);
  assert.match(run().stderr, /\[missing-dictionary\]\n$/);
});
