// The formats count and compare bytes of UTF-8, so the decoder works on
// strings that hold one byte in each character.
import { isUtf8 } from 'node:buffer';
import { Refusal } from './refusal.mjs';

/** @typedef {string} Bytes */

/** @param {Bytes} bytes */
export const toBuffer = (bytes) => Buffer.from(bytes, 'latin1');

/** @param {Bytes} bytes */
export const toUnicode = (bytes) => toBuffer(bytes).toString();

/** @type {(text: string) => Bytes} */
export const fromUnicode = (text) => Buffer.from(text).toString('latin1');

/**
 * Gives a file as UTF-8 without its byte order mark.
 * @param {Buffer} file
 * @param {string} code The refusal for a file that is not Unicode.
 * @returns {Bytes}
 */
export function readUnicode(file, code) {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[file.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return fromUnicode(new TextDecoder(encoding, { fatal: true }).decode(file));
  } catch {
    throw new Refusal(code, 'the bytes are neither UTF-8 nor UTF-16 with a byte order mark');
  }
}

/**
 * Undoes what an editor may do to a text or a key.
 * @param {Buffer} file
 * @param {string} code
 * @returns {Bytes}
 */
export function readEdited(file, code) {
  const text = readUnicode(file, code).replaceAll('\r\n', '\n');
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}

/** @param {Bytes} bytes */
export const isValidUtf8 = (bytes) => isUtf8(toBuffer(bytes));
