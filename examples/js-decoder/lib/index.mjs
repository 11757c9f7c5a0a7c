// Puts the steps together: expand, apply the layout, check size and digest.
import { createHash } from 'node:crypto';
import { readEdited } from './bytes.mjs';
import { Bounds } from './canonical.mjs';
import { checkExpected, checkLimits, verify } from './checks.mjs';
import { ColumnDecoder } from './columns.mjs';
import { Conversation, decodeLoneText } from './conversation.mjs';
import { applyDelta } from './delta.mjs';
import { findDictionary, readDictionary } from './dictionary.mjs';
import { readEnvelope2 } from './envelope.mjs';
import { readFrameHeader } from './frame-header.mjs';
import { readKey } from './key.mjs';
import { applyLayout } from './layout.mjs';
import { PackedDecoder } from './packed.mjs';
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';
import { Scanner } from './scanner.mjs';
import { startsWithSeal } from './seal.mjs';
import { decodeStream, isStream } from './stream-pieces.mjs';
import { badStream, readStreams } from './streams.mjs';
import { Expander } from './text-expand.mjs';
import { readHeader, skipLegend } from './text-header.mjs';
import { Parser } from './text-parse.mjs';
import { checkView } from './view.mjs';

export { Refusal };

/**
 * @typedef {{profile: string, root: string, revision: string, digest: string}} Identity
 * @typedef {Identity & {size: number, values: number, layout: string}} Header
 * @typedef {Identity & {view: Buffer}} Decoded
 * @typedef {{viewBytes: number, depth: number, fieldBytes: number}} Limits
 *
 * @typedef {object} Options
 * @property {Buffer} [base] The base view of a delta.
 * @property {Buffer} [key] The key of a detached text.
 * @property {Buffer[]} [dictionaries] The files of the dictionaries that a frame may name.
 * @property {Partial<Limits>} [limits]
 * @property {Partial<Identity>} [expect] What the caller insists on.
 */

const DEFAULTS = { viewBytes: 2 ** 28, depth: 10_000, fieldBytes: 4096 };
const MAGIC = Buffer.from('\x89PTH', 'latin1');

/**
 * Gives the view of one text, one frame or one stream, or throws a Refusal.
 * @param {Buffer} input
 * @param {Options} [options]
 * @returns {Decoded}
 */
export function decode(input, options = {}) {
  const reader = new Reader(input, 'truncated');
  const decoded = decodeNext(reader, input.subarray(0, 4).equals(MAGIC), options, readDictionaries(options));
  if (reader.left > 0) throw new Refusal('trailing-bytes', 'bytes follow the frame');
  return decoded;
}

/**
 * Like decode, but frames may follow one another. The size limit holds for their views together.
 * @param {Buffer} input
 * @param {Options} [options]
 * @returns {Decoded[]}
 */
export function decodeAll(input, options = {}) {
  const reader = new Reader(input, 'truncated');
  const dictionaries = readDictionaries(options);
  const all = [];
  let viewBytes = options.limits?.viewBytes ?? DEFAULTS.viewBytes;
  do {
    const isFrame = input.subarray(input.length - reader.left).subarray(0, 4).equals(MAGIC);
    if (!isFrame && all.length > 0) throw new Refusal('trailing-bytes', 'bytes follow the last frame');
    const decoded = decodeNext(reader, isFrame, { ...options, limits: { ...options.limits, viewBytes } }, dictionaries);
    viewBytes -= decoded.view.length;
    all.push(decoded);
  } while (reader.left > 0);
  return all;
}

/**
 * Gives back the results of tools, each with its sealed texts replaced by their views.
 * @param {(Buffer | string)[]} texts The results as a model gets them, in their order.
 * @param {Pick<Options, 'limits' | 'expect'>} [options] Every sealed text must be as expected.
 * @returns {Buffer[]}
 */
export function decodeConversation(texts, { limits, expect = {} } = {}) {
  const conversation = new Conversation(withDefaults(limits), expect);
  return texts.map((text) => conversation.readResult(Buffer.from(text)));
}

/** @param {Options} options */
const readDictionaries = ({ dictionaries = [] }) => dictionaries.map(readDictionary);

/** @param {Partial<Limits>} [given] */
function withDefaults(given = {}) {
  const { viewBytes = DEFAULTS.viewBytes, depth = DEFAULTS.depth, fieldBytes = DEFAULTS.fieldBytes } = given;
  return { viewBytes, depth, fieldBytes };
}

/**
 * @param {Reader} reader
 * @param {boolean} isFrame
 * @param {Options} options
 * @param {import('./dictionary.mjs').Dictionary[]} dictionaries
 */
function decodeNext(reader, isFrame, { base, key, limits: given, expect = {} }, dictionaries) {
  const limits = withDefaults(given);
  let decoded;
  if (isFrame) {
    decoded = decodeFrame(reader, base, dictionaries, limits);
  } else {
    const input = reader.bytes(reader.left);
    decoded = isStream(input) ? decodeStream(input, limits, decode) : decodeText(input, key, limits);
  }
  checkExpected(decoded, expect);
  return decoded;
}

/**
 * @param {Buffer} input
 * @param {Buffer | undefined} keyFile
 * @param {Limits} limits
 */
function decodeText(input, keyFile, limits) {
  if (/^(1f8b|28b52ffd)/.test(input.toString('hex', 0, 4))) throw new Refusal('compressed-input', 'the input is compressed');
  const scanner = new Scanner(readEdited(input, 'not-unicode'));
  if (!/[^ \t\r\n]/.test(scanner.text)) throw new Refusal('empty-input', 'the input is empty');
  if (/^\s*(```|~~~)/.test(scanner.text)) throw new Refusal('markdown-fence', 'the input is in a code fence');
  if (startsWithSeal(scanner.text)) return decodeLoneText(scanner, limits);
  const header = readHeader(scanner);
  checkLimits(header, limits);
  const key = header.detached > 0 ? readKey(keyFile, header) : undefined;
  skipLegend(scanner);
  const tree = new Parser(scanner, limits.depth).parse(header.body);
  const bounds = new Bounds(header.size, Boolean(header.layout || tree.exceptions), limits.depth);
  const canonical = new Expander(tree, key?.ids ?? new Map(), bounds).expand(header.values).json;
  const decoded = verify(applyLayout(canonical, header.layout, tree.exceptions, header.size), header);
  if (key && key.digest !== decoded.digest) throw new Refusal('wrong-key', 'the key belongs to another view');
  return decoded;
}

/**
 * What stands around the streams in version 1.
 * @param {Reader} frame
 * @param {Limits} limits
 */
function readEnvelope1(frame, limits) {
  const header = readFrameHeader(frame.bytes(frame.bytes(2).readUInt16BE()));
  const { size } = header;
  checkLimits(header, limits);
  const length = frame.varint();
  if (length > 5 * size + size / 64 + 1280) throw new Refusal('expansion', 'the frame is out of proportion to the view');
  return { header, stored: frame.bytes(length) };
}

/**
 * @param {Reader} frame
 * @param {Buffer | undefined} base
 * @param {import('./dictionary.mjs').Dictionary[]} dictionaries
 * @param {Limits} limits
 */
function decodeFrame(frame, base, dictionaries, limits) {
  frame.bytes(MAGIC.length);
  const version = frame.byte();
  if (version !== 1 && version !== 2) throw new Refusal('unknown-version', 'the version is not 1 or 2');
  const { header, stored, packed } = version === 1 ? readEnvelope1(frame, limits) : readEnvelope2(frame, limits);
  const { size, baseHash, values, layout } = header;
  if (baseHash) {
    if (!base) throw new Refusal('missing-base', `the frame needs the base with SHA-256 ${baseHash}`);
    if (createHash('sha256').update(base).digest('hex') !== baseHash) throw new Refusal('wrong-base', 'the base is another');
  }

  if (packed) {
    const { dictionaryId, exceptions } = packed;
    const bounds = new Bounds(size, Boolean(layout || exceptions), limits.depth);
    const canonical = new PackedDecoder(stored, findDictionary(dictionaryId, dictionaries), bounds).expand(values);
    return verify(applyLayout(canonical, layout, exceptions, size), header);
  }

  const streams = readStreams(stored, size);
  if (streams.ops && !streams.edits && !streams.inserts) {
    const exceptions = streams.layout?.toString('latin1') ?? '';
    const bounds = new Bounds(size, Boolean(layout || exceptions), limits.depth);
    const canonical = new ColumnDecoder(streams, bounds, version).expand(values);
    return verify(applyLayout(canonical, layout, exceptions, size), header);
  }
  if (!base || !baseHash || Object.keys(streams)[0] !== 'edits' || values || layout) {
    throw badStream('the frame is neither columns nor a delta');
  }
  const decoded = verify(applyDelta(streams, base, size), header);
  checkView(decoded.view, limits.depth);
  return decoded;
}
