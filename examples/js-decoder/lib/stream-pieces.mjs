// @ts-check
// A stream of pieces, each with a frame: docs/streams.md, "The format".
import { createHash } from 'node:crypto';
import { identify } from './checks.mjs';
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';
import { badStream, decompressAtMost } from './streams.mjs';

/**
 * @typedef {import('./index.mjs').Decoded} Decoded
 * @typedef {import('./index.mjs').Limits} Limits
 * @typedef {(frame: Buffer, options: {limits: Partial<Limits>}) => Decoded} Decode
 */

const MIB = 2 ** 20;
const MAX_PIECE = 8 * MIB;

/** @param {Buffer} input */
export const isStream = (input) => input.toString('latin1', 0, 4) === '\x89PTS';

/**
 * Gives all the bytes of a stream, which need not be JSON.
 * @param {Buffer} input
 * @param {Limits} limits
 * @param {Decode} decode
 * @returns {Decoded}
 */
export function decodeStream(input, limits, decode) {
  const pieces = readStream(input, limits, decode);
  const all = [];
  for (let size = 0; ; ) {
    const step = pieces.next();
    if (step.done) return identify(Buffer.concat(all), step.value);
    size += step.value.length;
    if (size > limits.viewBytes) throw new Refusal('view-too-large', `the stream gives over ${limits.viewBytes} bytes`);
    all.push(step.value);
  }
}

/**
 * Yields what each piece gives once it is checked, and returns the stream's binding.
 * @param {Buffer} input
 * @param {Partial<Limits>} limits
 * @param {Decode} decode
 * @returns {Generator<Buffer, import('./checks.mjs').Binding, void>}
 */
export function* readStream(input, limits, decode) {
  /** @param {Buffer} frame */
  const decodeFrame = (frame) => {
    if (frame.toString('latin1', 0, 4) !== '\x89PTH') throw badStream("a piece's frame starts like none");
    return decode(frame, { limits: { ...limits, viewBytes: MAX_PIECE } });
  };

  const pieces = new Chain(input);
  const first = pieces.next();
  const head = first.frame.length > 0 && first.rest.length === 0 ? decodeFrame(first.frame) : undefined;
  if (head?.view.toString() !== 'null') throw new Refusal('bad-header', 'piece 0 is not just a frame of null');
  for (;;) {
    const { frame, rest } = pieces.next();
    if (frame.length === 0 && rest.length === 0) break;
    const view = frame.length > 0 ? decodeFrame(frame).view : frame;
    yield rest.length > 0 ? insertRuns(view, decompressAtMost(rest, 24 * MIB)) : view;
  }
  if (pieces.left > 0) throw new Refusal('trailing-bytes', 'bytes follow the end mark');
  return head;
}

/** Cuts a stream into its pieces, and checks the number and the sum of each. */
class Chain {
  #number = 0;
  #start = 0;
  #sum = Buffer.alloc(32);
  #input;
  #reader;

  /** @param {Buffer} input */
  constructor(input) {
    this.#input = input;
    this.#reader = new Reader(input, 'truncated');
    if (this.#reader.bytes(5)[4] !== 1) throw new Refusal('unknown-version', "the stream's version is not 1");
  }

  get left() {
    return this.#reader.left;
  }

  next() {
    const reader = this.#reader;
    if (reader.left === 0 && this.#number > 0) throw new Refusal('missing-end', 'the stream has no end mark');
    if (reader.varint() !== this.#number) throw new Refusal('wrong-piece', `piece ${this.#number} is not in its place`);
    const lengths = [reader.varint(), reader.varint()];
    if (lengths[0] + lengths[1] > 48 * MIB) throw new Refusal('expansion', 'a piece is over 48 MiB');
    const [frame, rest] = lengths.map((length) => reader.bytes(length));

    const covered = this.#input.subarray(this.#start, this.#input.length - reader.left);
    this.#sum = createHash('sha256').update(this.#sum).update(covered).digest();
    if (!reader.bytes(16).equals(this.#sum.subarray(0, 16))) {
      throw new Refusal('digest-mismatch', `piece ${this.#number} does not have its sum`);
    }
    this.#start = this.#input.length - reader.left;
    this.#number++;
    return { frame, rest };
  }
}

/**
 * @param {Buffer} view
 * @param {Buffer} rest Decompressed.
 */
function insertRuns(view, rest) {
  const [source, runs] = [new Reader(view), new Reader(rest)];
  // One buffer, because a list of millions of short runs would take far more memory than they give.
  const piece = Buffer.alloc(view.length + rest.length);
  let end = 0;
  while (runs.left > 0) {
    end += source.bytes(runs.varint()).copy(piece, end);
    const length = runs.varint();
    if (length === 0) throw badStream('a run is empty');
    end += runs.bytes(length).copy(piece, end);
  }
  end += source.bytes(source.left).copy(piece, end);
  if (end > MAX_PIECE) throw new Refusal('expansion', 'a piece gives over 8 MiB');
  return piece.subarray(0, end);
}
