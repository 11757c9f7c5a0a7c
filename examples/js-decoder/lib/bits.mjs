// @ts-check
// Symbols, integers and choices from a packed body: docs/small-frames.md, "Bits and codes".
import { ESCAPE } from './prefix-code.mjs';
import { Refusal } from './refusal.mjs';
import { badStream } from './streams.mjs';

/** @typedef {import('./prefix-code.mjs').PrefixCode} PrefixCode */

export class Bits {
  #at = 0;
  #body;
  #codes;

  /**
   * @param {Buffer} body
   * @param {PrefixCode[]} codes The general codes.
   */
  constructor(body, codes) {
    this.#body = body;
    this.#codes = codes;
  }

  bit() {
    const at = this.#at++;
    if (at >= 8 * this.#body.length) throw badStream('the packed body ends early');
    return (this.#body[at >> 3] >> (7 - (at & 7))) & 1;
  }

  /** @param {number} count At most 53. */
  take(count) {
    let value = 0;
    for (let i = 0; i < count; i++) value = 2 * value + this.bit();
    return value;
  }

  /**
   * @param {number} general The number of a general code.
   * @param {PrefixCode} [own]
   */
  symbol(general, own) {
    let symbol = own?.read(this) ?? ESCAPE;
    if (symbol === ESCAPE) symbol = this.#codes[general].read(this);
    return symbol === ESCAPE ? this.take(9) : symbol;
  }

  /**
   * @param {number} general
   * @param {PrefixCode} [own]
   */
  bigInteger(general, own) {
    const symbol = this.symbol(general, own);
    if (symbol >= 120) throw new Refusal('syntax', 'an integer is too large');
    if (symbol < 4) return BigInt(symbol);
    let value = BigInt(2 + (symbol % 2));
    for (let left = (symbol >> 1) - 1; left > 0; left--) value = 2n * value + BigInt(this.bit());
    return value;
  }

  /**
   * A count or a length. One that loses precision here is past every bound anyway.
   * @param {number} general
   * @param {PrefixCode} [own]
   */
  integer(general, own) {
    return Number(this.bigInteger(general, own));
  }

  /** @param {number} among */
  choice(among) {
    if (among === 0) throw new Refusal('bad-reference', 'there is nothing to choose from');
    const width = 31 - Math.clz32(among);
    const short = 2 ** (width + 1) - among;
    const value = this.take(width);
    return value < short ? value : 2 * value + this.bit() - short;
  }

  checkEnd() {
    const left = 8 * this.#body.length - this.#at;
    if (left > 7 || this.take(left) !== 0) throw badStream('the packed body has bits left over');
  }
}
