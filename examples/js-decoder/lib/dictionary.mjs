// @ts-check
// docs/small-frames.md, "The dictionary file" and "The built-in dictionary".
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { badDictionary, indexText } from './dictionary-text.mjs';
import { memberColumn } from './entries.mjs';
import { ESCAPE, MAX_LENGTH, PrefixCode } from './prefix-code.mjs';
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {{ops?: PrefixCode, integers?: PrefixCode, pieces?: PrefixCode}} OwnCodes
 * @typedef {{id: string, general: PrefixCode[], own: Map<number, OwnCodes>}} Codes
 * @typedef {import('./dictionary-text.mjs').Index & Codes} Dictionary
 */

const MAGIC = Buffer.from('\x89PTD', 'latin1');
const GENERAL_CODES = 92;

/** @type {Dictionary | undefined} */
let builtIn;

/** @param {Buffer} bytes */
const sha256 = (bytes) => createHash('sha256').update(bytes).digest();

/**
 * @param {string} id The ID that a frame names, or nothing.
 * @param {Dictionary[]} dictionaries
 */
export function findDictionary(id, dictionaries) {
  if (id === '') return (builtIn ??= readBuiltIn());
  const found = dictionaries.find((dictionary) => dictionary.id === id);
  if (found) return found;
  throw new Refusal(dictionaries.length > 0 ? 'wrong-dictionary' : 'missing-dictionary', `the frame needs the dictionary ${id}`);
}

/** @returns {Dictionary} */
function readBuiltIn() {
  /** @param {string} name A checkout on Windows may have added CRs, which would move every offset. */
  const read = (name) =>
    readFileSync(new URL(`../../../schemas/builtin/${name}`, import.meta.url), 'latin1').replaceAll('\r\n', '\n');
  const general = read('codes.txt').trimEnd().split('\n').map((line) => {
    const [escape, ...others] = [...line].map((digit) => parseInt(digit, 36));
    const lengths = new Map([...others.entries()].filter(([, length]) => length > 0));
    return new PrefixCode(lengths.set(ESCAPE, escape));
  });
  return { ...indexText(read('text.jsonl'), []), id: '', general, own: new Map() };
}

/**
 * @param {Buffer} file
 * @returns {Dictionary}
 */
export function readDictionary(file) {
  if (file.length < 5 || !file.subarray(0, 4).equals(MAGIC)) throw badDictionary('the file is not a dictionary');
  if (file[4] !== 1) throw new Refusal('unknown-version', "the dictionary's version is not 1");
  if (file.length > 8 * 2 ** 20) throw badDictionary('the file is over 8 MiB');
  if (!sha256(file.subarray(0, -32)).equals(file.subarray(-32))) throw badDictionary('the file is damaged');
  try {
    return { ...readParts(new Reader(file.subarray(5, -32), 'bad-dictionary')), id: sha256(file).toString('hex', 0, 4) };
  } catch (error) {
    // Elsewhere a malformed varint has a code of its own.
    throw error instanceof Refusal && error.code === 'syntax' ? badDictionary('a varint is malformed') : error;
  }
}

/** @param {Reader} reader */
function readParts(reader) {
  const length = reader.varint();
  if (length > 2 ** 20) throw badDictionary('the text is over 1 MiB');
  const text = reader.bytes(length).toString('latin1');
  const index = indexText(text, [...ascending(reader, length)]);

  const general = Array.from({ length: GENERAL_CODES }, () => {
    const code = readCode(reader, 512);
    if (!code) throw badDictionary('a general code is empty');
    return code;
  });
  /** @type {Map<number, OwnCodes>} */
  const own = new Map();
  const opSymbols = 514 + 2 * (index.entries.length - 1);
  for (const column of ascending(reader, memberColumn(index.keys.length))) {
    own.set(column, { ops: readCode(reader, opSymbols), integers: readCode(reader, 512), pieces: readCode(reader, 512) });
    if (own.size > 16_384) throw badDictionary('over 16,384 columns have codes');
  }
  if (reader.left > 0) throw badDictionary('bytes follow the codes');
  return { ...index, general, own };
}

/**
 * Gives the numbers of an ascending list one by one, so that the caller can read what follows each.
 * @param {Reader} reader
 * @param {number} bound All are under it.
 */
function* ascending(reader, bound) {
  for (let left = reader.varint(), number = -1; left > 0; left--) {
    number += reader.varint() + 1;
    if (number >= bound) throw badDictionary('a number in a list is out of range');
    yield number;
  }
}

/**
 * @param {Reader} reader
 * @param {number} bound All symbols are under it.
 */
function readCode(reader, bound) {
  /** @type {Map<number, number>} */
  const lengths = new Map();
  for (const symbol of ascending(reader, bound)) {
    const length = reader.varint();
    if (length < 1 || length > MAX_LENGTH) throw badDictionary("a word's length is out of range");
    lengths.set(symbol, length);
  }
  if (lengths.size === 0) return undefined;
  const code = new PrefixCode(lengths);
  if (!lengths.has(ESCAPE) || !code.hasRoomForEveryWord) throw badDictionary('a code has no escape, or too many words');
  return code;
}
