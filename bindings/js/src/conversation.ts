import { bytesOf, isBytes, loneSurrogateIn, textOf, type Bytes, type Json } from './bytes.js';
import { Kept, call } from './engine.js';
import { headerOf, withWarnings, type LegendOption, type Options, type WarningOption } from './options.js';
import { patched } from './patch.js';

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
    if (loneSurrogateIn(result) >= 0) {
      withWarnings({ payload: new Uint8Array(), warnings: ['the result is taken as words: it has half of a surrogate pair'] }, this.#options);
      return result as string;
    }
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
    if (loneSurrogateIn(text) >= 0) return text;
    return textOf(this.#kept.change({ op: 'next' }, bytesOf(text).slice()).payload);
  }
}

export interface MessagesOptions extends ConversationOptions {
  /** Names of tools whose results stay as they are, with `*` and `?` as in a shell. */
  exclude?: string | readonly string[];
  /** Names of tools whose results shrink even if they may be the text of a file. */
  include?: string | readonly string[];
}

/** What a request comes back as: text for text, bytes for bytes, and otherwise a copy that shares all that has not changed. */
export type Rewritten<T> = T extends string ? string : T extends Bytes ? Uint8Array : T;

function rewrite<T extends string | object>(op: string, request: T, options: MessagesOptions): Rewritten<T> {
  const header = { ...headerOf(op, options), exclude: [options.exclude ?? []].flat(), include: [options.include ?? []].flat() };
  // What has no JSON form is no tool result, and stays in the request.
  const outline = bytesOf(request, (_key, value) => (typeof value === 'bigint' ? null : value));
  const bytes = withWarnings(call(header, outline), options);
  if (isBytes(request)) return bytes as Rewritten<T>;
  if (typeof request === 'string') return textOf(bytes) as Rewritten<T>;
  return patched(request, JSON.parse(textOf(outline)), JSON.parse(textOf(bytes)), true) as Rewritten<T>;
}

/** Shrinks the tool results in a list of messages or a whole request, in OpenAI's or Anthropic's form. The argument stays as it is. */
export function messages<T extends string | object>(request: T, options: MessagesOptions = {}): Rewritten<T> {
  return rewrite('messages', request, options);
}

/** Undoes `messages`. The JSON of the results comes back minified. */
export function decodeMessages<T extends string | object>(request: T, options: MessagesOptions = {}): Rewritten<T> {
  return rewrite('decode-messages', request, options);
}
