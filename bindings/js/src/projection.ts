import { base64Of, bytesOf, textOf, type Bytes, type Json } from './bytes.js';
import { keptFor, type Dictionary } from './dictionary.js';
import { call, type Header } from './engine.js';
import { headerOf, type LegendOption, type Options } from './options.js';

interface WritingOptions extends Options {
  /** Drops whitespace, so that `decode` gives minified JSON. */
  minify?: boolean;
  /** Writes no later version of the format, for an older reader. */
  maxVersion?: number;
}

export interface EncodeOptions extends WritingOptions, LegendOption {}

export interface BinaryOptions extends WritingOptions {
  dictionary?: Dictionary;
  /** Earlier JSON that the reader has. Only the difference is written. */
  base?: Json;
}

export interface DecodeOptions extends Options {
  /** The one that a frame names, or several to choose from. */
  dictionary?: Dictionary | readonly Dictionary[];
  /** The JSON that a difference was written against. */
  base?: Json;
  /** The key file of a detached text. */
  key?: string | Bytes;
  /** The digest to expect, as 64 hex digits or the first 32. */
  digest?: string;
}

function send(header: Header, input: Json, { dictionary, base }: DecodeOptions): Uint8Array {
  const kept = keptFor(dictionary);
  if (kept.length > 0) header.dictionaries = kept.map(({ handle }) => handle);
  header.base = base64Of(base);
  return call(header, bytesOf(input), kept).payload;
}

function writing(options: WritingOptions): Header {
  return { ...headerOf('encode', options), minify: options.minify, maxVersion: options.maxVersion };
}

/** Returns a text for a model's prompt. */
export function encode(json: Json, options: EncodeOptions = {}): string {
  return textOf(send(writing(options), json, {}));
}

/** Returns a frame for a wire or a cache. */
export function encodeBinary(json: Json, options: BinaryOptions = {}): Uint8Array<ArrayBuffer> {
  return send({ ...writing(options), encoding: 'binary' }, json, options).slice();
}

function reading(options: DecodeOptions): Header {
  return { ...headerOf('decode', options), digest: options.digest, key: base64Of(options.key) };
}

/** Returns the JSON text of a text or a frame, once its digest has been checked. */
export function decode(projection: string | Bytes, options: DecodeOptions = {}): string {
  return textOf(send({ ...reading(options), asText: true }, projection, options));
}

/** Is `decode` for the very bytes that were encoded, which may be UTF-16. */
export function decodeBytes(projection: string | Bytes, options: DecodeOptions = {}): Uint8Array<ArrayBuffer> {
  return send(reading(options), projection, options).slice();
}
