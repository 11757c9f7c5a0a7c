import { isStackOverflow, refuse } from './error.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export type Bytes = ArrayBuffer | ArrayBufferView;

/** JSON text as a string or as bytes, or any other value, which counts as what `JSON.stringify` makes of it. */
export type Json = string | Bytes | object | number | boolean | null;

export function isBytes(input: unknown): input is Bytes {
  return ArrayBuffer.isView(input) || input instanceof ArrayBuffer;
}

export function bytesOf(input: Json): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (typeof input !== 'string') return encoder.encode(stringify(input));
  // TextEncoder would put U+FFFD in its place, and say nothing.
  const lone = input.search(/\p{Surrogate}/u);
  if (lone >= 0) throw refuse('not-unicode', `index ${lone}: the text has half of a surrogate pair`);
  return encoder.encode(input);
}

function stringify(value: unknown): string {
  try {
    const text = JSON.stringify(value) as string | undefined;
    if (text === undefined) throw new TypeError(`a value of type ${typeof value} has no JSON form`);
    return text;
  } catch (error) {
    throw isStackOverflow(error) ? refuse('too-deep', 'the value nests deeper than the stack allows', error) : error;
  }
}

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function base64Of(input: Json | undefined): string | undefined {
  return input === undefined ? undefined : btoa(Array.from(bytesOf(input), (byte) => String.fromCharCode(byte)).join(''));
}
