// @ts-check
// docs/small-frames.md, "Bits and codes".
import { Refusal } from './refusal.mjs';

export const ESCAPE = 511;
export const MAX_LENGTH = 24;

export class PrefixCode {
  /** @type {number[][]} The symbols by the length of their words. */
  #symbols = Array.from({ length: MAX_LENGTH + 1 }, () => []);
  /** @type {number[]} By length: how many strings of bits start a longer word. */
  #prefixes = Array(MAX_LENGTH + 1).fill(0);

  /** @param {Map<number, number>} lengths By symbol, in ascending order of the symbols. */
  constructor(lengths) {
    for (const [symbol, length] of lengths) this.#symbols[length].push(symbol);
    for (let length = MAX_LENGTH; length > 0; length--) {
      this.#prefixes[length - 1] = Math.ceil((this.#symbols[length].length + this.#prefixes[length]) / 2);
    }
  }

  get hasRoomForEveryWord() {
    return this.#prefixes[0] <= 1;
  }

  /**
   * At each length the words come first and the prefixes next, so the place among them is all there is to track.
   * @param {{bit(): number}} bits
   */
  read(bits) {
    for (let length = 1, place = 0; ; length++) {
      place = 2 * place + bits.bit();
      const symbols = this.#symbols[length];
      if (place < symbols.length) return symbols[place];
      place -= symbols.length;
      if (place >= this.#prefixes[length]) throw new Refusal('syntax', 'the bits start no word');
    }
  }
}
