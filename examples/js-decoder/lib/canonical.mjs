// Values in canonical form. Joining strings shares them in V8, so a value that
// is used many times takes no more memory until the view is written.
import { checkDepth } from './nesting.mjs';
import { Refusal } from './refusal.mjs';

/**
 * @typedef {import('./bytes.mjs').Bytes} Bytes
 *
 * @typedef {object} Value
 * @property {'string' | 'number' | 'other'} type
 * @property {Bytes} json
 * @property {Bytes} content A string without its quotes, or a number's spelling.
 * @property {number} depth
 * @property {{key: Bytes, value: Value}[]} [members] Those of an object, where the bounds ask to keep them.
 */

export const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** @type {(content: Bytes) => Value} */
export const string = (content) => ({ type: 'string', json: `"${content}"`, content, depth: 0 });

/** @type {(json: Bytes) => Value} */
export const number = (json) => ({ type: 'number', json, content: json, depth: 0 });

/** @type {(json: Bytes, depth?: number) => Value} */
export const other = (json, depth = 0) => ({ type: 'other', json, content: '', depth });

/** The bounds that one view's values must keep to. */
export class Bounds {
  keepsMembers = false;

  /**
   * @param {number} size The declared size of the view.
   * @param {boolean} hasLayout
   * @param {number} depth
   */
  constructor(size, hasLayout, depth) {
    this.room = hasLayout ? 2 * size + 1 : size;
    this.depth = depth;
  }

  /** @param {number} length */
  checkLength(length) {
    if (length > this.room) throw new Refusal('expansion', 'the view grows past its declared size');
  }
}

/** Builds an array, an object or a sequence of values. */
export class Container {
  #json = '';
  #depth = 0;
  #members;
  #kind;
  #bounds;

  /**
   * @param {'array' | 'object' | 'sequence'} kind
   * @param {Bounds} bounds
   */
  constructor(kind, bounds) {
    this.#kind = kind;
    this.#bounds = bounds;
    if (kind === 'object' && bounds.keepsMembers) this.#members = [];
  }

  /**
   * @param {Value} value
   * @param {Bytes} [key] The content of its key, in an object.
   */
  add(value, key) {
    this.#bounds.checkLength(this.#json.length + (key?.length ?? 0) + value.json.length);
    if (this.#json !== '') this.#json += this.#kind === 'sequence' ? '\n' : ',';
    this.#json += key === undefined ? value.json : `"${key}":${value.json}`;
    this.#depth = Math.max(this.#depth, value.depth);
    this.#members?.push({ key, value });
  }

  /** @returns {Value} */
  close() {
    if (this.#kind === 'sequence') return other(`${this.#json}\n`, this.#depth);
    checkDepth(this.#depth + 1, this.#bounds.depth);
    const value = other(this.#kind === 'array' ? `[${this.#json}]` : `{${this.#json}}`, this.#depth + 1);
    return this.#members ? { ...value, members: this.#members } : value;
  }
}

/**
 * Finds the quote that closes a JSON string, or gives -1.
 * @param {Bytes} text
 * @param {number} opening
 */
export function closingQuote(text, opening) {
  for (let at = opening + 1; at < text.length; at++) {
    if (text[at] === '"') return at;
    if (text[at] === '\\') at++;
  }
  return -1;
}
