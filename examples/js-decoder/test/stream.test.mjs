// @ts-check
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decode, decodeAll } from '../lib/index.mjs';
import { readStream } from '../lib/stream-pieces.mjs';

/** @type {Partial<Record<string, string>>[]} */
const vectors = JSON.parse(readFileSync(new URL('../../../schemas/vectors/stream.json', import.meta.url), 'utf8'));
assert.ok(vectors.length > 0, 'stream.json has no vectors');

for (const vector of vectors) {
  test(`stream.json: ${vector.name}`, () => {
    const { code, before = '', digest, profile = '', root = '', revision = '' } = vector;
    const input = Buffer.from(vector.projection_base64 ?? assert.fail('the vector has no projection'), 'base64');
    if (code) {
      assert.throws(() => decode(input), { code });
      let given = '';
      assert.throws(() => {
        for (const piece of readStream(input, {}, decode)) given += piece;
      }, { code });
      assert.equal(given, before);
      return;
    }
    const view = vector.view_base64 ? Buffer.from(vector.view_base64, 'base64') : Buffer.from(vector.view ?? '');
    assert.deepEqual(decode(input), { view, digest, profile, root, revision });
    assert.deepEqual(decodeAll(input), [decode(input)]);
    assert.throws(() => decode(input, { expect: { root: 'another' } }), { code: 'wrong-root' });
    const limits = { viewBytes: view.length - 1 };
    if (view.length > 0) assert.throws(() => decode(input, { limits }), { code: 'view-too-large' });
  });
}
