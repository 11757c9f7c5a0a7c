import { bytesOf, isBytes, textOf, type Json } from './bytes.js';
import { Kept, call } from './engine.js';
import { headerOf, withWarnings, type LegendOption, type Options, type WarningOption } from './options.js';

export interface ConversationOptions extends Options, LegendOption, WarningOption {}

/** Writes the tool results that one model sees, so that later ones reuse what earlier ones showed. */
export class Conversation {
  readonly #kept = new Kept();
  readonly #options: WarningOption;

  constructor(options: ConversationOptions = {}) {
    this.#options = options;
    this.#kept.change(headerOf('conversation', options), new Uint8Array());
  }

  /** Returns the text for the next result. Words that are not JSON stay as they are. */
  add(result: Json): string {
    return textOf(withWarnings(this.#kept.change({ op: 'next' }, bytesOf(result).slice()), this.#options));
  }
}

/** Gives the results of a conversation back, with their JSON minified. */
export class ConversationReader {
  readonly #kept = new Kept();

  constructor(options: Options = {}) {
    this.#kept.change(headerOf('reader', options), new Uint8Array());
  }

  /** Takes each text in its turn, and refuses one that is missing, changed or out of order. */
  read(text: string): string {
    return textOf(this.#kept.change({ op: 'next' }, bytesOf(text).slice()).payload);
  }
}

export interface MessagesOptions extends ConversationOptions {
  /** Names of tools whose results stay as they are, with `*` and `?` as in a shell. */
  exclude?: readonly string[];
  /** Names of tools whose results shrink even if they may be the text of a file. */
  include?: readonly string[];
}

/** What a request comes back as: text for text, bytes for bytes, and otherwise a new value of its own type. */
export type Rewritten<T> = T extends string ? string : T extends ArrayBuffer | ArrayBufferView ? Uint8Array : T;

function rewrite<T extends string | object>(op: string, request: T, options: MessagesOptions): Rewritten<T> {
  const header = { ...headerOf(op, options), exclude: options.exclude, include: options.include };
  const bytes = withWarnings(call(header, bytesOf(request)), options);
  if (isBytes(request)) return bytes as Rewritten<T>;
  return (typeof request === 'string' ? textOf(bytes) : JSON.parse(textOf(bytes))) as Rewritten<T>;
}

/** Shrinks the tool results in a list of messages or a whole request, in OpenAI's or Anthropic's form. The argument stays as it is. */
export function messages<T extends string | object>(request: T, options: MessagesOptions = {}): Rewritten<T> {
  return rewrite('messages', request, options);
}

/** Undoes `messages`. The JSON of the results comes back minified. */
export function decodeMessages<T extends string | object>(request: T, options: MessagesOptions = {}): Rewritten<T> {
  return rewrite('decode-messages', request, options);
}
