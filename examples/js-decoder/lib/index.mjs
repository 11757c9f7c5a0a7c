// Puts the steps together: expand, apply the layout, check size and digest.
import { createHash } from 'node:crypto';
import { readEdited } from './bytes.mjs';
import { Bounds } from './canonical.mjs';
import { ColumnDecoder } from './columns.mjs';
import { applyDelta } from './delta.mjs';
import { readFrameHeader } from './frame-header.mjs';
import { readKey } from './key.mjs';
import { applyLayout } from './layout.mjs';
import { Reader } from './reader.mjs';
import { Refusal } from './refusal.mjs';
import { Scanner } from './scanner.mjs';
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
 * @property {Partial<Limits>} [limits]
 * @property {Partial<Identity>} [expect] What the caller insists on.
 */

const BINDING = /** @type {const} */ (['profile', 'root', 'revision']);
const DEFAULTS = { viewBytes: 2 ** 28, depth: 10_000, fieldBytes: 4096 };
const MAGIC = Buffer.from('\x89PTH', 'latin1');

/**
 * Gives the view of one text or one frame, or throws a Refusal.
 * @param {Buffer} input
 * @param {Options} [options]
 * @returns {Decoded}
 */
export function decode(input, options = {}) {
  const reader = new Reader(input, 'truncated');
  const decoded = decodeNext(reader, input.subarray(0, 4).equals(MAGIC), options);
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
  const all = [];
  let viewBytes = options.limits?.viewBytes ?? DEFAULTS.viewBytes;
  do {
    const isFrame = input.subarray(input.length - reader.left).subarray(0, 4).equals(MAGIC);
    if (!isFrame && all.length > 0) throw new Refusal('trailing-bytes', 'bytes follow the last frame');
    const decoded = decodeNext(reader, isFrame, { ...options, limits: { ...options.limits, viewBytes } });
    viewBytes -= decoded.view.length;
    all.push(decoded);
  } while (reader.left > 0);
  return all;
}

/**
 * @param {Reader} reader
 * @param {boolean} isFrame
 * @param {Options} options
 */
function decodeNext(reader, isFrame, { base, key, limits: given = {}, expect = {} }) {
  const { viewBytes = DEFAULTS.viewBytes, depth = DEFAULTS.depth, fieldBytes = DEFAULTS.fieldBytes } = given;
  const limits = { viewBytes, depth, fieldBytes };
  const decoded = isFrame ? decodeFrame(reader, base, limits) : decodeText(reader.bytes(reader.left), key, limits);
  checkExpected(decoded, expect);
  return decoded;
}

/**
 * @param {Identity} found
 * @param {Partial<Identity>} expected
 */
function checkExpected(found, expected) {
  const digest = expected.digest?.toLowerCase() ?? found.digest;
  if (!/^([0-9a-f]{32}){1,2}$/.test(digest)) throw new Refusal('bad-digest', 'a digest is 64 or 32 hex digits');
  for (const name of BINDING) {
    if ((expected[name] ?? found[name]) !== found[name]) throw new Refusal(`wrong-${name}`, `the ${name} is not as expected`);
  }
  if (!found.digest.startsWith(digest)) throw new Refusal('wrong-digest', 'the digest is not as expected');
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
  const header = readHeader(scanner);
  checkLimits(header, limits);
  const key = header.detached > 0 ? readKey(keyFile, header) : undefined;
  skipLegend(scanner);
  const tree = new Parser(scanner, limits.depth).parse();
  const bounds = new Bounds(header.size, Boolean(header.layout || tree.exceptions), limits.depth);
  const canonical = new Expander(tree, key?.ids ?? new Map(), bounds).expand(header.values);
  const decoded = verify(applyLayout(canonical, header.layout, tree.exceptions, header.size), header);
  if (key && key.digest !== decoded.digest) throw new Refusal('wrong-key', 'the key belongs to another view');
  return decoded;
}

/**
 * @param {Reader} frame
 * @param {Buffer | undefined} base
 * @param {Limits} limits
 */
function decodeFrame(frame, base, limits) {
  frame.bytes(MAGIC.length);
  if (frame.byte() !== 1) throw new Refusal('unknown-version', 'the version is not 1');
  const header = readFrameHeader(frame.bytes(frame.bytes(2).readUInt16BE()));
  const { size, baseHash, values, layout } = header;
  checkLimits(header, limits);
  const length = frame.varint();
  if (length > 5 * size + size / 64 + 1280) throw new Refusal('expansion', 'the frame is out of proportion to the view');
  const stored = frame.bytes(length);
  if (baseHash) {
    if (!base) throw new Refusal('missing-base', `the frame needs the base with SHA-256 ${baseHash}`);
    if (createHash('sha256').update(base).digest('hex') !== baseHash) throw new Refusal('wrong-base', 'the base is another');
  }

  const streams = readStreams(stored, size);
  if (streams.ops && !streams.edits && !streams.inserts) {
    const exceptions = streams.layout?.toString('latin1') ?? '';
    const canonical = new ColumnDecoder(streams, new Bounds(size, Boolean(layout || exceptions), limits.depth)).expand(values);
    return verify(applyLayout(canonical, layout, exceptions, size), header);
  }
  if (!base || !baseHash || Object.keys(streams)[0] !== 'edits' || values || layout) {
    throw badStream('the frame is neither columns nor a delta');
  }
  const decoded = verify(applyDelta(streams, base, size), header);
  checkView(decoded.view, limits.depth);
  return decoded;
}

/**
 * @param {Header} header
 * @param {Limits} limits
 */
function checkLimits(header, limits) {
  if (header.size > limits.viewBytes) throw new Refusal('view-too-large', `the view is over ${limits.viewBytes} bytes`);
  for (const name of BINDING) {
    if (Buffer.byteLength(header[name]) > limits.fieldBytes) throw new Refusal('field-too-long', `the ${name} is too long`);
  }
}

/**
 * @param {Buffer} view
 * @param {Header} header Its digest is the whole one or the first half.
 * @returns {Decoded}
 */
function verify(view, header) {
  if (view.length > header.size) throw new Refusal('expansion', 'the view is longer than declared');
  if (view.length < header.size) throw new Refusal('size-mismatch', 'the view is shorter than declared');
  const hash = createHash('sha256').update('pith.projection.v1\0');
  for (const name of BINDING) {
    const length = Buffer.alloc(8);
    length.writeBigUInt64BE(BigInt(Buffer.byteLength(header[name])));
    hash.update(length).update(header[name]);
  }
  const digest = hash.update(view).digest('hex');
  if (!digest.startsWith(header.digest)) throw new Refusal('digest-mismatch', 'the view does not have the declared digest');
  return { view, digest, profile: header.profile, root: header.root, revision: header.revision };
}
