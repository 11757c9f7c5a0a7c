import { bytesOf, textOf, type Bytes, type Json } from './bytes.js';
import { Kept, call } from './engine.js';
import { withWarnings, type WarningOption } from './options.js';

const inEngine = new WeakMap<Dictionary, Kept>();

/** What both ends know in advance about small messages. It holds pieces of its samples, so it is as private as they are. */
export class Dictionary {
  /** The eight hex digits by which a frame names it. */
  readonly id: string;
  readonly #file: Uint8Array;

  /** Loads a file that `toBytes` or `pith train` wrote. */
  constructor(file: Bytes) {
    const kept = new Kept();
    this.#file = bytesOf(file).slice();
    this.id = textOf(kept.change({ op: 'dictionary' }, this.#file).payload);
    inEngine.set(this, kept);
  }

  toBytes(): Uint8Array {
    return this.#file.slice();
  }
}

export function keptFor(dictionary: Dictionary | readonly Dictionary[] = []): Kept[] {
  return [dictionary].flat().map((given) => {
    const kept = inEngine.get(given);
    if (!kept) throw new TypeError('dictionary must be a Dictionary: pass the bytes of its file to new Dictionary');
    return kept;
  });
}

/** Makes a dictionary from samples, each of which is one message or JSON Lines. */
export function train(samples: readonly Json[], options: WarningOption = {}): Dictionary {
  const parts = samples.map((sample) => bytesOf(sample));
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return new Dictionary(withWarnings(call({ op: 'train', sizes: parts.map((part) => part.length) }, joined), options));
}
