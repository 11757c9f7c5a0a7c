// @ts-check
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decodeConversation } from '../lib/index.mjs';

/**
 * @typedef {object} Vector
 * @property {string} name
 * @property {string[]} texts
 * @property {string[]} [results]
 * @property {string} [code]
 * @property {{view_bytes?: number, depth?: number, field_bytes?: number}} [limits]
 * @property {Partial<import('../lib/index.mjs').Identity>} [expect]
 */

/** @type {Vector[]} */
const vectors = JSON.parse(readFileSync(new URL('../../../schemas/vectors/conversation.json', import.meta.url), 'utf8'));
assert.ok(vectors.length > 0, 'conversation.json has no vectors');

for (const { name, texts, results, code, limits = {}, expect } of vectors) {
  test(`conversation.json: ${name}`, () => {
    const options = { limits: { viewBytes: limits.view_bytes, depth: limits.depth, fieldBytes: limits.field_bytes }, expect };
    if (code) {
      decodeConversation(texts.slice(0, -1), options);
      assert.throws(() => decodeConversation(texts, options), { code });
    } else {
      assert.deepEqual(decodeConversation(texts, options).map(String), results);
    }
  });
}
