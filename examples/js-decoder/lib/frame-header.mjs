// The little CBOR that a frame's header needs: docs/binary-format.md, "Header".
import { isUtf8 } from 'node:buffer';
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';

/** @typedef {{major: number, argument: bigint, bytes: Buffer}} Item */

const [UNSIGNED, NEGATIVE, BYTES, TEXT, MAP] = [0, 1, 2, 3, 5];

/** The major type of each key's value. */
const TYPES = [undefined, UNSIGNED, BYTES, TEXT, TEXT, TEXT, UNSIGNED, TEXT];
const TYPES_2 = [undefined, undefined, undefined, ...TYPES.slice(3), BYTES, TEXT];

/** @param {string} cause */
export const badHeader = (cause) => new Refusal('bad-header', cause);

/**
 * @param {Buffer} cbor
 * @returns {import('./index.mjs').Header & {baseHash: string}}
 */
export function readFrameHeader(cbor) {
  const fields = readFields(new Reader(cbor, 'bad-header'), TYPES);
  const [size, hashes, values] = [fields.get(1)?.argument, fields.get(2)?.bytes, fields.get(6)?.argument];
  if (size === undefined || (hashes?.length !== 32 && hashes?.length !== 64)) throw badHeader('no size or no digest');
  if (values !== undefined && (values < 2n || values > size)) throw badHeader('the number of values is out of range');
  const [profile, root, revision, layout] = [3, 4, 5, 7].map((key) => fields.get(key)?.bytes.toString() ?? '');
  const [digest, baseHash] = [hashes.toString('hex', 0, 32), hashes.toString('hex', 32)];
  return { size: Number(size), digest, baseHash, profile, root, revision, values: Number(values ?? 0), layout };
}

/**
 * The fields of a frame of version 2, by key.
 * @param {Buffer} cbor
 */
export const readFields2 = (cbor) => readFields(new Reader(cbor, 'bad-header'), TYPES_2);

/**
 * @param {Reader} reader
 * @param {(number | undefined)[]} types
 */
function readFields(reader, types) {
  const map = readItem(reader);
  if (map.major !== MAP || map.argument > 32n) throw badHeader('the header is not a map of at most 32 keys');
  /** @type {Map<number, Item>} */
  const fields = new Map();
  let previous = -1n;
  for (let i = 0; i < map.argument; i++) {
    const key = readItem(reader);
    const rank = (BigInt(key.major) << 64n) + key.argument;
    if (key.major > NEGATIVE || rank <= previous) throw badHeader('the keys are not integers in order');
    previous = rank;
    if (key.major === NEGATIVE) {
      if (readItem(reader).major > TEXT) throw badHeader('a key to skip has a value of the wrong type');
      continue;
    }
    const type = types[Number(key.argument)];
    if (type === undefined) throw new Refusal('unknown-field', `the header key ${key.argument} is not known`);
    const value = readItem(reader);
    if (value.major !== type || (type === TEXT && value.argument === 0n)) throw badHeader(`key ${key.argument} is malformed`);
    fields.set(Number(key.argument), value);
  }
  if (reader.left > 0) throw badHeader('bytes follow the map');
  return fields;
}

/**
 * @param {Reader} reader
 * @returns {Item}
 */
function readItem(reader) {
  const initial = reader.byte();
  const major = initial >> 5;
  const info = initial & 31;
  if (info > 27) throw badHeader('a length is not definite');
  const argument = info < 24 ? BigInt(info) : BigInt(`0x${reader.bytes(1 << (info - 24)).toString('hex')}`);
  if (info >= 24 && argument < [24, 2 ** 8, 2 ** 16, 2 ** 32][info - 24]) throw badHeader('a number is not in its shortest form');
  const bytes = reader.bytes(major === BYTES || major === TEXT ? Number(argument) : 0);
  if (major === TEXT && !isUtf8(bytes)) throw badHeader('a text is not UTF-8');
  return { major, argument, bytes };
}
