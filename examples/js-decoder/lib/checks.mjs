// @ts-check
// What every format checks: limits, size, digest and what the caller expects.
import { createHash } from 'node:crypto';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./index.mjs').Identity} Identity
 * @typedef {Omit<Identity, 'digest'>} Binding
 */

const BINDING = /** @type {const} */ (['profile', 'root', 'revision']);

/**
 * @param {Identity} found
 * @param {Partial<Identity>} expected
 */
export function checkExpected(found, expected) {
  const digest = expected.digest?.toLowerCase() ?? found.digest;
  if (!/^([0-9a-f]{32}){1,2}$/.test(digest)) throw new Refusal('bad-digest', 'a digest is 64 or 32 hex digits');
  for (const name of BINDING) {
    if ((expected[name] ?? found[name]) !== found[name]) throw new Refusal(`wrong-${name}`, `the ${name} is not as expected`);
  }
  if (!found.digest.startsWith(digest)) throw new Refusal('wrong-digest', 'the digest is not as expected');
}

/**
 * @param {Binding & {size: number}} header
 * @param {import('./index.mjs').Limits} limits
 */
export function checkLimits(header, limits) {
  if (header.size > limits.viewBytes) throw new Refusal('view-too-large', `the view is over ${limits.viewBytes} bytes`);
  for (const name of BINDING) {
    if (Buffer.byteLength(header[name]) > limits.fieldBytes) throw new Refusal('field-too-long', `the ${name} is too long`);
  }
}

/**
 * @param {Buffer} view
 * @param {import('./index.mjs').Header} header Its digest is the whole one or the first half.
 */
export function verify(view, header) {
  if (view.length > header.size) throw new Refusal('expansion', 'the view is longer than declared');
  if (view.length < header.size) throw new Refusal('size-mismatch', 'the view is shorter than declared');
  const decoded = identify(view, header);
  if (!decoded.digest.startsWith(header.digest)) {
    throw new Refusal('digest-mismatch', 'the view does not have the declared digest');
  }
  return decoded;
}

/**
 * Gives a view with its binding, and the digest of both.
 * @param {Buffer} view
 * @param {Binding} binding
 * @returns {import('./index.mjs').Decoded}
 */
export function identify(view, binding) {
  const hash = createHash('sha256').update('pith.projection.v1\0');
  for (const name of BINDING) {
    const length = Buffer.alloc(8);
    length.writeBigUInt64BE(BigInt(Buffer.byteLength(binding[name])));
    hash.update(length).update(binding[name]);
  }
  const digest = hash.update(view).digest('hex');
  return { view, digest, profile: binding.profile, root: binding.root, revision: binding.revision };
}
