// @ts-check
// What stands around the body of a frame: docs/binary-format.md, "Version 2".
import { checkLimits } from './checks.mjs';
import { badHeader, readFields2 } from './frame-header.mjs';
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {object} Envelope
 * @property {import('./index.mjs').Header & {baseHash: string}} header
 * @property {Buffer} stored The streams or the packed body.
 * @property {{dictionaryId: string, exceptions: string}} [packed] The ID is empty for the built-in dictionary.
 */

const [PACKED, DICTIONARY, FIELDS, FINAL_LINE_END] = [1, 2, 4, 8];

/**
 * @param {Reader} frame It stands after the version.
 * @param {import('./index.mjs').Limits} limits
 * @returns {Envelope}
 */
export function readEnvelope2(frame, limits) {
  const length = frame.varint();
  // A false length is told from a cut frame by the view's size, so what is there is read first.
  const isCut = length > frame.left;
  const reader = new Reader(frame.bytes(Math.min(length, frame.left)), isCut ? 'truncated' : 'bad-header');
  const flags = reader.byte();
  if (flags > 15) throw new Refusal('unknown-field', 'a flag is not known');
  const size = reader.varint();
  checkLimits({ size, profile: '', root: '', revision: '' }, limits);
  if (length > 5 * size + size / 64 + 1280 + 65_535) throw new Refusal('expansion', 'the frame is out of proportion to the view');
  if (isCut) throw new Refusal('truncated', 'the bytes end early');

  const isPacked = Boolean(flags & PACKED);
  const digest = reader.bytes(isPacked ? 16 : 32).toString('hex');
  const dictionaryId = reader.bytes(flags & DICTIONARY ? 4 : 0).toString('hex');
  const { exceptions, ...fields } = readOptionalFields(reader, flags, size);
  if (!isPacked && (dictionaryId || exceptions)) throw badHeader('only a packed body has a dictionary or key 9');
  const header = { size, digest, ...fields };
  checkLimits(header, limits);
  return { header, stored: reader.bytes(reader.left), packed: isPacked ? { dictionaryId, exceptions } : undefined };
}

/**
 * @param {Reader} reader
 * @param {number} flags
 * @param {number} size
 */
function readOptionalFields(reader, flags, size) {
  /** @type {ReturnType<typeof readFields2> | undefined} */
  let fields;
  if (flags & FIELDS) {
    const length = reader.varint();
    if (length < 2 || length > 65_535) throw badHeader('the length of the fields is out of range');
    fields = readFields2(reader.bytes(length));
  }
  const [values, base] = [fields?.get(6)?.argument, fields?.get(8)?.bytes];
  if (values !== undefined && (values < 2n || values > size)) throw badHeader('the number of values is out of range');
  if (base && base.length !== 32) throw badHeader("the base's hash is not 32 bytes");
  const [profile, root, revision, rules, exceptions] = [3, 4, 5, 7, 9].map((key) => fields?.get(key)?.bytes.toString() ?? '');
  if (flags & FINAL_LINE_END && rules) throw badHeader('the layout rules are given twice');
  const layout = flags & FINAL_LINE_END ? 'end:n' : rules;
  return { profile, root, revision, values: Number(values ?? 0), layout, baseHash: base?.toString('hex') ?? '', exceptions };
}
