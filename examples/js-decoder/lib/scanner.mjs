// The tokens of a text projection: docs/text-format.md, "Strings".
import { fromUnicode } from './bytes.mjs';
import { closingQuote } from './canonical.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./bytes.mjs').Bytes} Bytes
 *
 * @typedef {object} Piece
 * @property {'bare' | 'quoted' | 'raw' | 'handle'} form
 * @property {Bytes} text Canonical content, or a handle's letters.
 */

export const BARE = /[^\x00-\x20\x7f"$=\\()[\]{}]+/y;
const CANONICAL_ESCAPE = /^\\(["\\bfnrt]|u000[0-7bef]|u001[0-9a-f]|ud[89a-f][0-9a-f]{2})$/;
const READABLE_ESCAPE = /^\\u(007f|00[89][0-9a-f]|202[89])$/;

export class Scanner {
  at = 0;
  version = 1;

  /** @param {Bytes} text */
  constructor(text) {
    this.text = text;
  }

  get done() {
    return this.at >= this.text.length;
  }

  /** @param {string} token */
  sees(token) {
    return this.text.startsWith(token, this.at);
  }

  /** @param {string} token */
  take(token) {
    if (!this.sees(token)) return false;
    this.at += token.length;
    return true;
  }

  /** Takes the space between two items or fields, which version 2 may fold. */
  takeSpace() {
    return this.take(' ') || (this.version > 1 && this.take('\n '));
  }

  /** @param {RegExp} sticky */
  match(sticky) {
    const found = this.peek(sticky);
    this.at += found.length;
    return found;
  }

  /** @param {RegExp} sticky */
  peek(sticky) {
    sticky.lastIndex = this.at;
    return sticky.exec(this.text)?.[0] ?? '';
  }

  /** @param {string} token */
  expect(token, code = 'syntax') {
    if (!this.take(token)) throw this.lacks(JSON.stringify(token), code);
  }

  /** @param {string} wanted */
  lacks(wanted, code = 'syntax') {
    return this.refusal(this.done ? 'truncated' : code, `expected ${wanted}`);
  }

  /**
   * @param {string} code
   * @param {string} cause
   */
  refusal(code, cause) {
    return new Refusal(code, `line ${this.text.slice(0, this.at).split('\n').length}: ${cause}`);
  }

  /** @returns {Piece[]} */
  pieces() {
    const pieces = [];
    for (let piece; (piece = this.#raw() ?? this.simple() ?? this.#handle()); ) {
      pieces.push(piece);
      const enclosed = piece.form === 'quoted' || piece.form === 'raw';
      if (enclosed && (this.sees('"') || this.#fence())) throw this.refusal('syntax', 'two pieces in quotes touch');
    }
    if (pieces.length === 0) throw this.lacks('a value');
    return pieces;
  }

  /** @returns {Piece | undefined} A bare or quoted piece, if one is next. */
  simple() {
    if (this.sees('"""')) return undefined;
    if (this.sees('"')) return this.#quoted();
    const text = this.match(BARE);
    return text === '' ? undefined : { form: 'bare', text };
  }

  /** @returns {Piece} */
  #quoted() {
    const end = closingQuote(this.text, this.at);
    const inside = this.text.slice(this.at + 1, end < 0 ? undefined : end);
    if (/[\x00-\x1f]/.test(inside)) throw this.refusal('syntax', 'a control character stands in quotes');
    if (end < 0) throw this.refusal('truncated', 'a quote is not closed');
    const text = inside.replace(/\\(u.{4}|.)/g, (escape) => {
      if (CANONICAL_ESCAPE.test(escape)) return escape;
      if (READABLE_ESCAPE.test(escape)) return fromUnicode(JSON.parse(`"${escape}"`));
      throw this.refusal('syntax', 'an escape is not allowed');
    });
    this.at = end + 1;
    return { form: 'quoted', text };
  }

  /** @returns {Piece | undefined} */
  #raw() {
    const fence = this.take('"""') ? '"""' : this.#fence();
    if (!fence) return undefined;
    const end = this.text.indexOf(fence, this.at);
    if (end < 0) throw this.refusal('truncated', 'a raw piece is not closed');
    const inside = this.text.slice(this.at, end);
    if (/[\x00-\x08\x0b-\x1f]/.test(inside)) throw this.refusal('syntax', 'a raw piece has a control character');
    this.at = end + fence.length;
    return { form: 'raw', text: JSON.stringify(inside).slice(1, -1) };
  }

  #fence() {
    if (this.version === 1) return '';
    if (this.match(/\$\d+$/y)) throw this.lacks('the end of a fence');
    return this.match(/\$\d*\$/y);
  }

  /** @returns {Piece | undefined} */
  #handle() {
    if (!this.take('$')) return undefined;
    const text = this.match(/[A-Za-z]+/y);
    if (text === '') throw this.lacks('the letters of a handle');
    return { form: 'handle', text };
  }
}

/**
 * The letters of the handle at an index: a to z, aa, ab and so on.
 * @param {number} index
 * @returns {string}
 */
export function handleAt(index) {
  const last = String.fromCharCode(0x61 + (index % 26));
  return index < 26 ? last : handleAt(Math.floor(index / 26) - 1) + last;
}
