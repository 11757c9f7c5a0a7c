import { PithError, isStackOverflow, refuse, type Refusal } from './error.js';
import type { Exports } from './wasi.js';

/** A call's header, as internal/bridge reads it. */
export interface Header {
  op: string;
  release?: number[];
  [option: string]: unknown;
}

export interface Answer {
  /** A window on the engine's memory, which the next call overwrites. */
  payload: Uint8Array;
  warnings: string[];
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

class Engine {
  /** The handles that this instance knows, the one used last at the end. */
  readonly held = new Set<number>();
  readonly #exports: Exports;

  constructor(exports: Exports) {
    this.#exports = exports;
  }

  exchange(header: Header, payload: Uint8Array): Answer {
    const release = [...released.splice(0), ...(header.release ?? [])].filter((handle) => this.held.delete(handle));
    const head = encoder.encode(JSON.stringify(release.length > 0 ? { ...header, release } : header));
    const [answerHead, answer] = this.#run(head, payload);
    if (answerHead.length === 0) return { payload: answer, warnings: [] };
    const { error, warnings = [] } = JSON.parse(decoder.decode(answerHead)) as { error?: Refusal; warnings?: string[] };
    if (error) throw new PithError(error);
    return { payload: answer, warnings };
  }

  #run(head: Uint8Array, payload: Uint8Array): [Uint8Array, Uint8Array] {
    const { memory, reserve, answer } = this.#exports;
    try {
      // WebAssembly gives addresses as signed numbers, and its buffer is replaced when memory grows.
      const at = reserve(head.length + payload.length) >>> 0;
      new Uint8Array(memory.buffer, at).set(head);
      new Uint8Array(memory.buffer, at + head.length).set(payload);
      const placesAt = answer(head.length) >>> 0;
      const places = new Uint32Array(memory.buffer, placesAt, 4);
      return [new Uint8Array(memory.buffer, places[0], places[1]), new Uint8Array(memory.buffer, places[2], places[3])];
    } catch (cause) {
      // Go's state is lost, so the next call starts another instance.
      running = undefined;
      if (isStackOverflow(cause)) throw refuse('too-deep', 'the input nests deeper than the stack allows', cause);
      throw refuse('io', 'the engine stopped, most likely for want of memory', cause);
    }
  }
}

let start: () => Exports;
let running: Engine | undefined;

/** Says where an instance comes from. One is taken at the first call, and another after it has crashed. */
export function provide(source: () => Exports): void {
  start = source;
}

const released: number[] = [];
const collector = new FinalizationRegistry<number>((handle) => released.push(handle));
let handles = 0;
const mostHeld = 2000;

/** Something that lives in the engine. It keeps the calls that made it, so that another instance can have it too. */
export class Kept {
  readonly handle = ++handles;
  readonly #calls: [Header, Uint8Array][] = [];

  constructor() {
    collector.register(this, this.handle);
  }

  /** Makes a call that creates or changes it. The payload must not change afterwards. */
  change(header: Header, payload: Uint8Array): Answer {
    const named = { ...header, handle: this.handle };
    const answer = call(named, payload, [this]);
    this.#calls.push([named, payload]);
    return answer;
  }

  restoreIn(engine: Engine): void {
    if (!engine.held.delete(this.handle)) for (const [header, payload] of this.#calls) engine.exchange(header, payload);
    engine.held.add(this.handle);
    // JavaScript's collector does not see the engine's memory, and so may wait far too long.
    const [oldest] = engine.held;
    if (oldest !== undefined && engine.held.size > mostHeld) engine.exchange({ op: 'release', release: [oldest] }, new Uint8Array());
  }
}

export function call(header: Header, payload: Uint8Array, uses: readonly Kept[] = []): Answer {
  const engine = (running ??= new Engine(start()));
  for (const kept of uses) kept.restoreIn(engine);
  return engine.exchange(header, payload);
}
