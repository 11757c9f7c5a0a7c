// docs/binary-format.md, "Streams".
import zstd from '@foxglove/wasm-zstd';
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';

await zstd.isLoaded;

const KINDS = /** @type {const} */ (['ops', 'numbers', 'text', 'hex', 'layout', 'edits', 'inserts']);

/** @typedef {Partial<Record<typeof KINDS[number], Buffer>>} Streams */

/** @param {string} cause */
export const badStream = (cause) => new Refusal('bad-stream', cause);

/**
 * @param {Buffer} bytes
 * @param {number} viewSize
 * @returns {Streams}
 */
export function readStreams(bytes, viewSize) {
  const reader = new Reader(bytes);
  /** @type {Streams} */
  const streams = {};
  let room = 5 * viewSize + 256;
  for (let previous = 0; reader.left > 0; ) {
    const [kind, method, dictionary] = reader.bytes(3);
    const name = KINDS[kind - 1];
    if (!name || method > 1 || dictionary > 0) throw new Refusal('unknown-stream', 'a stream is of an unknown sort');
    const size = reader.varint();
    if (kind <= previous || size === 0) throw badStream(`${name} is empty or out of order`);
    previous = kind;
    room -= size;
    if (room < 0) throw new Refusal('expansion', 'the streams are out of proportion to the view');
    streams[name] = method === 0 ? reader.bytes(size) : decompress(reader.bytes(reader.varint()), size);
  }
  return streams;
}

/**
 * @param {Buffer} stored
 * @param {number} size
 */
function decompress(stored, size) {
  checkOneFrame(new Reader(stored));
  let stream;
  try {
    stream = zstd.decompress(stored, size);
  } catch {
    throw badStream('a stream does not decompress');
  }
  if (stream.length !== size) throw badStream('a stream does not decompress to its size');
  return stream;
}

/**
 * Decompresses Zstandard data of any number of frames, whose size is not known.
 * @param {Buffer} stored
 * @param {number} most
 * @returns {Buffer}
 */
export function decompressAtMost(stored, most) {
  try {
    return zstd.decompress(stored, most);
  } catch {
    throw badStream(`the data does not decompress to at most ${most} bytes`);
  }
}

/**
 * Walks the blocks of a Zstandard frame, because the library would go on to a second frame.
 * @param {Reader} reader
 */
function checkOneFrame(reader) {
  if (reader.bytes(4).readUInt32LE() !== 0xfd2fb528) throw badStream('a stream is not a Zstandard frame');
  const descriptor = reader.byte();
  const singleSegment = (descriptor >> 5) & 1;
  const windowBytes = 1 - singleSegment;
  reader.bytes(windowBytes + [0, 1, 2, 4][descriptor & 3] + [singleSegment, 2, 4, 8][descriptor >> 6]);
  for (let isLast = false; !isLast; ) {
    const block = reader.bytes(3).readUIntLE(0, 3);
    const isOneRepeatedByte = ((block >> 1) & 3) === 1;
    reader.bytes(isOneRepeatedByte ? 1 : block >> 3);
    isLast = (block & 1) === 1;
  }
  const checksumBytes = descriptor & 4 ? 4 : 0;
  if (reader.left !== checksumBytes) throw badStream('a stream is not exactly one Zstandard frame');
}
