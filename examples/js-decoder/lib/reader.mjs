// docs/binary-format.md, "Integers".
import { Refusal } from './refusal.mjs';

/** Reads a buffer from front to back. */
export class Reader {
  #buffer;
  #code;
  #at = 0;

  /**
   * @param {Buffer} buffer
   * @param {string} code The refusal for reading past the end.
   */
  constructor(buffer = Buffer.alloc(0), code = 'bad-stream') {
    this.#buffer = buffer;
    this.#code = code;
  }

  get left() {
    return this.#buffer.length - this.#at;
  }

  /** @param {number} length */
  #advance(length) {
    if (length > this.left) throw new Refusal(this.#code, 'the bytes end early');
    this.#at += length;
    return this.#at - length;
  }

  byte() {
    return this.#buffer[this.#advance(1)];
  }

  /** @param {number} length */
  bytes(length) {
    return this.#buffer.subarray(this.#advance(length), this.#at);
  }

  /** Reads through the next zero byte, and gives what stood before it. */
  run() {
    const end = this.#buffer.indexOf(0, this.#at);
    return this.#buffer.toString('latin1', this.#advance(end < 0 ? Infinity : end + 1 - this.#at), end);
  }

  #unsigned() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = this.byte();
      if ((shift > 0n && byte === 0) || (shift === 63n && byte > 1)) throw new Refusal('syntax', 'a varint is too long');
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  /** A count or a length. One that loses precision here is past every bound anyway. */
  varint() {
    return Number(this.#unsigned());
  }

  signed() {
    return toSigned(this.#unsigned());
  }
}

/** @param {bigint} varint */
export const toSigned = (varint) => (varint >> 1n) ^ -(varint & 1n);
