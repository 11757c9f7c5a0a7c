import { isStackOverflow, refuse } from './error.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export type Bytes = ArrayBufferLike | ArrayBufferView;

/** JSON text as a string or as bytes, or any other value that has a JSON form. */
export type Json = unknown;

/** Unlike `instanceof`, this also knows values from another realm. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

function isBuffer(input: unknown): input is ArrayBufferLike {
  return kindOf(input).endsWith('ArrayBuffer');
}

export function isBytes(input: unknown): input is Bytes {
  return ArrayBuffer.isView(input) || isBuffer(input);
}

/** Returns the index of half a surrogate pair, for which UTF-8 has no bytes, or -1. */
export function loneSurrogateIn(input: Json): number {
  return typeof input === 'string' ? input.search(/\p{Surrogate}/u) : -1;
}

type Replacer = (key: string, value: unknown) => unknown;

export function bytesOf(input: Json, replacer: Replacer = refuseLosses): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (isBuffer(input)) return new Uint8Array(input);
  if (typeof input !== 'string') return encoder.encode(stringify(input, replacer));
  const lone = loneSurrogateIn(input);
  if (lone >= 0) throw refuse('not-unicode', `index ${lone}: the text has half of a surrogate pair`);
  return encoder.encode(input);
}

const withoutJsonForm = /^((Weak)?(Map|Set)|Promise|Response|Blob|File|Headers|RegExp|.*(Generator|Iterator|Stream|ArrayBuffer))$/;

/** `JSON.stringify` would write `{}` or `null` for these, and say nothing. */
function refuseLosses(_key: string, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw refuse('json-not-finite', `JSON has no ${value}; write null or a string`);
  if (typeof value === 'object' && withoutJsonForm.test(kindOf(value))) throw new TypeError(`a ${kindOf(value)} has no JSON form`);
  return value;
}

function stringify(value: unknown, replacer: Replacer): string {
  try {
    const text = JSON.stringify(value, replacer) as string | undefined;
    if (text === undefined) throw new TypeError(`a value of type ${typeof value} has no JSON form`);
    return text;
  } catch (error) {
    throw isStackOverflow(error) ? refuse('too-deep', 'the value nests deeper than the stack allows', error) : error;
  }
}

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function base64Of(input: Json): string | undefined {
  if (input === undefined || input === null) return undefined;
  const [bytes, pieces, step] = [bytesOf(input), [] as string[], 3 * 1024];
  for (let at = 0; at < bytes.length; at += step) pieces.push(btoa(String.fromCharCode(...bytes.subarray(at, at + step))));
  return pieces.join('');
}
