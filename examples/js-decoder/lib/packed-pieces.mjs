// @ts-check
// Spells a string, a key or a number: docs/small-frames.md, "Pieces".
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./bits.mjs').Bits} Bits
 * @typedef {import('./bytes.mjs').Bytes} Bytes
 * @typedef {import('./packed-output.mjs').Output} Output
 *
 * @typedef {object} Context
 * @property {number} code The general code of the first piece.
 * @property {import('./dictionary.mjs').OwnCodes} own
 * @property {Bytes} guide The content of the guide.
 * @property {Bytes} last The content of the frame's last string.
 */

const [END, COPY, GUIDE_START, LAST_START, GUIDE_END, UUID, FIRST_RUN] = [256, 257, 258, 259, 260, 261, 262];
const CODE = { copyLength: 37, copyDistance: 38, guideStart: 39, lastStart: 40, guideEnd: 41, run: 42 };

const DIGITS = '0123456789';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const BASE62 = UPPER + UPPER.toLowerCase() + DIGITS;
const ALPHABETS = [DIGITS, `${DIGITS}abcdef`, `${DIGITS}ABCDEF`, DIGITS + UPPER, `${BASE62}+/`, `${BASE62}-_`];

/**
 * Adds pieces to the output until they end, and gives what they added.
 * @param {Bits} bits
 * @param {Output} output
 * @param {Context} context
 */
export function readPieces(bits, output, { code, own, guide, last }) {
  const start = output.length;
  for (;;) {
    const piece = bits.symbol(code, own.pieces);
    if (piece < END) {
      output.add(String.fromCharCode(piece));
    } else if (piece === COPY) {
      output.copy(4 + bits.integer(CODE.copyLength), 1 + bits.integer(CODE.copyDistance));
    } else if (piece === GUIDE_START) {
      output.add(guide.slice(0, within(guide, bits.integer(CODE.guideStart, own.integers))));
    } else if (piece === LAST_START) {
      output.add(last.slice(0, last.length - within(last, bits.integer(CODE.lastStart, own.integers))));
    } else if (piece === GUIDE_END) {
      output.add(guide.slice(guide.length - within(guide, bits.integer(CODE.guideEnd, own.integers))));
    } else if (piece === UUID) {
      output.add([8, 4, 4, 4, 12].map((length) => readRun(bits, ALPHABETS[1], length)).join('-'));
    } else if (piece !== END) {
      const alphabet = ALPHABETS[piece - FIRST_RUN];
      if (!alphabet) throw new Refusal('syntax', `there is no piece ${piece}`);
      const length = 1 + bits.integer(CODE.run, own.integers);
      output.checkRoom(length);
      output.add(readRun(bits, alphabet, length));
    }
    if (piece === END || piece === GUIDE_END) return output.since(start);
    code = codeAfter(piece, code);
    own = {};
  }
}

/**
 * @param {Bytes} content
 * @param {number} length
 */
function within(content, length) {
  if (length > content.length) throw new Refusal('syntax', 'a piece is longer than its source');
  return length;
}

/**
 * @param {Bits} bits
 * @param {string} alphabet
 * @param {number} length
 */
const readRun = (bits, alphabet, length) => Array.from({ length }, () => alphabet[bits.choice(alphabet.length)]).join('');

/**
 * The general code for the piece after this one.
 * @param {number} piece
 * @param {number} code The one for this piece.
 */
function codeAfter(piece, code) {
  if (piece >= UUID) return 48;
  if (piece >= COPY) return 47;
  if (piece >= 0xe0) return 90;
  if (piece >= 0xc0) return 89;
  if (piece >= 0x80) return 91;
  const character = String.fromCharCode(piece);
  if (UPPER.includes(character)) return code === 49 || code === 50 ? 50 : 49;
  if (DIGITS.includes(character)) return code >= 51 && code <= 53 ? Math.min(code + 1, 53) : 51;
  if (character >= 'a' && character <= 'z') return 54 + piece - 0x61;
  const sign = ' _-./:\\,'.indexOf(character);
  return sign < 0 ? 88 : 80 + sign;
}
