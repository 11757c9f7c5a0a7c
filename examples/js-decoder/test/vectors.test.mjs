import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decode } from '../lib/index.mjs';

/**
 * Gives a member that is there as text or as Base64.
 * @param {Record<string, string | undefined>} vector
 * @param {string} name
 */
function bytes(vector, name) {
  const [text, base64] = [vector[name], vector[`${name}_base64`]];
  if (base64 !== undefined) return Buffer.from(base64, 'base64');
  return text === undefined ? undefined : Buffer.from(text);
}

for (const file of ['text.json', 'text2.json', 'binary.json', 'binary2.json']) {
  const vectors = JSON.parse(readFileSync(new URL(`../../../schemas/vectors/${file}`, import.meta.url), 'utf8'));
  assert.ok(vectors.length > 0, `${file} has no vectors`);
  for (const vector of vectors) {
    test(`${file}: ${vector.name}`, () => {
      const { code, digest, profile = '', root = '', revision = '', limits = {}, expect } = vector;
      const replay = () =>
        decode(bytes(vector, 'projection') ?? assert.fail('the vector has no projection'), {
          base: bytes(vector, 'base'),
          key: bytes(vector, 'key'),
          dictionaries: vector.dictionaries_base64?.map((file) => Buffer.from(file, 'base64')),
          limits: { viewBytes: limits.view_bytes, depth: limits.depth, fieldBytes: limits.field_bytes },
          expect,
        });
      if (code) assert.throws(replay, { code });
      else assert.deepEqual(replay(), { view: bytes(vector, 'view'), digest, profile, root, revision });
    });
  }
}
