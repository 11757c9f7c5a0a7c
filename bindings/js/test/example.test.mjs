import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { decodeMessages } from 'pith-codec';

test('the agent sends smaller results', async (t) => {
  const requests = [];
  const provider = createServer(async (request, response) => {
    const turn = requests.push((await json(request)).messages);
    const block = turn < 3 ? { type: 'tool_use', id: `c${turn}`, name: 'list_orders', input: {} } : { type: 'text', text: '7049' };
    response.setHeader('Content-Type', 'application/json').end(JSON.stringify({ role: 'assistant', content: [block] }));
  });
  t.after(() => provider.close());
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  const env = { ANTHROPIC_API_KEY: 'none', ANTHROPIC_BASE_URL: `http://127.0.0.1:${provider.address().port}` };
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/agent.mjs', 'm'], { env });

  const [sent, plain] = [requests[2], decodeMessages(requests[2])];
  assert.equal(stdout, '7049\n');
  assert.deepEqual(sent.slice(0, 3), requests[1]);
  assert.deepEqual(JSON.parse(plain.at(-1).content[0].content)[9], { order: 7049, status: 'late', currency: 'EUR' });
  assert.ok(JSON.stringify(sent).length < JSON.stringify(plain).length / 2);
});
