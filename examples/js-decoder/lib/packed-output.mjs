// @ts-check
// The canonical form of a packed body as it grows, since later pieces copy from it.
import { Refusal } from './refusal.mjs';

/** @typedef {import('./bytes.mjs').Bytes} Bytes */

const MAX_LENGTH = 65_536;

export class Output {
  length = 0;
  #buffer;
  #before;

  /**
   * @param {number} room What the view's declared size allows.
   * @param {Bytes} before The dictionary's text.
   */
  constructor(room, before) {
    this.#buffer = Buffer.alloc(Math.min(room, MAX_LENGTH));
    this.#before = before;
  }

  /** @param {number} length */
  checkRoom(length) {
    if (this.length + length > this.#buffer.length) throw new Refusal('expansion', 'the view grows past its bounds');
  }

  /** @param {Bytes} bytes */
  add(bytes) {
    this.checkRoom(bytes.length);
    this.length += this.#buffer.write(bytes, this.length, 'latin1');
  }

  /**
   * @param {number} length
   * @param {number} distance
   */
  copy(length, distance) {
    let source = this.length - distance;
    if (source < 0) {
      const start = this.#before.length + source;
      if (start < 0 || source + length > 0) throw new Refusal('bad-reference', 'a copy is out of range');
      this.add(this.#before.slice(start, start + length));
      return;
    }
    this.checkRoom(length);
    for (let i = 0; i < length; i++) this.#buffer[this.length++] = this.#buffer[source++];
  }

  /**
   * @param {number} start
   * @returns {Bytes}
   */
  since(start) {
    return this.#buffer.toString('latin1', start, this.length);
  }
}
