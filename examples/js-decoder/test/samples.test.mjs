import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decode, decodeAll } from '../lib/index.mjs';

/** @param {string} path */
const read = (path) => readFileSync(new URL(`../../../testdata/format1/${path}`, import.meta.url));

/** @type {{projections: Record<string, string>[], sequences: {file: string, frames: string[]}[]}} */
const { projections, sequences } = JSON.parse(read('manifest.json').toString());

// Semaprax's wires are another format.
const samples = projections.filter(({ encoding }) => !encoding.startsWith('spx-'));
assert.ok(samples.length > 0 && sequences.length > 0, 'the manifest lists no samples');

/** @param {string} file */
function expected(file) {
  const sample = samples.find((each) => each.file === file) ?? assert.fail(`${file} is not in the manifest`);
  const { view, digest, profile = '', root = '', revision = '' } = sample;
  return { view: read(view), digest, profile, root, revision };
}

for (const { file, base, key } of samples) {
  test(file, () => {
    const options = { base: base ? read(base) : undefined, key: key ? read(key) : undefined };
    assert.deepEqual(decode(read(file), options), expected(file));
  });
}

for (const { file, frames } of sequences) {
  test(file, () => {
    const all = frames.map(expected);
    assert.deepEqual(decodeAll(read(file)), all);
    assert.throws(() => decodeAll(Buffer.concat([read(file), Buffer.from('x')])), { code: 'trailing-bytes' });
    const viewBytes = all.reduce((sum, { view }) => sum + view.length, 0) - 1;
    assert.throws(() => decodeAll(read(file), { limits: { viewBytes } }), { code: 'view-too-large' });
  });
}
