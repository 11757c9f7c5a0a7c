import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../decode.mjs', import.meta.url));

test('the command decodes, refuses and explains its usage', (t) => {
  const cwd = mkdtempSync(join(tmpdir(), 'pith-'));
  t.after(() => rmSync(cwd, { recursive: true }));
  const digest = '7022a5b024b21654d20820533f5e79df860519611b054b6fb703dba56594a3e0';
  writeFileSync(join(cwd, 'text'), `pith1 ${digest.slice(0, 32)} 79 detached=2\n--\n--\n{id=$B links={$A=spans/$A}}\n`);
  writeFileSync(join(cwd, 'key'), `pithkey1 ${digest} 2\n$A 5f2b7c90e1d34a68\n$B c16e571b9f71e740\n`);
  /** @param {string[]} args */
  const run = (...args) => spawnSync(process.execPath, [COMMAND, ...args], { cwd, encoding: 'utf8' });

  const decoded = run('text', '--key', 'key');
  assert.equal(decoded.stdout, '{"id":"c16e571b9f71e740","links":{"5f2b7c90e1d34a68":"spans/5f2b7c90e1d34a68"}}');
  assert.equal(decoded.status, 0);

  const refused = run('text');
  assert.deepEqual([refused.status, refused.stdout], [1, '']);
  assert.match(refused.stderr, /\[missing-key\]\n$/);

  assert.equal(run('text', '--unknown').status, 2);
});
