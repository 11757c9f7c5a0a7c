import type { Answer, Header } from './engine.js';

/** Bounds on the work that one input may cause. */
export interface Limits {
  /** The size of the largest JSON: 256 MiB by default. */
  viewBytes?: number;
  /** The deepest nesting: 1,000 by default, and at most. */
  depth?: number;
  /** The size of the longest profile, root or revision: 4 KiB by default. */
  fieldBytes?: number;
}

/** A writer records the profile, root and revision, which say where the JSON came from. A reader expects those that are given. */
export interface Options {
  profile?: string;
  root?: string;
  revision?: string;
  limits?: Limits;
}

export interface LegendOption {
  /** `false` leaves out the words that teach a model the notation, for a prompt that has them already. */
  legend?: boolean;
}

export interface WarningOption {
  /** Is told of whatever is skipped. The default is `console.warn`. */
  onWarning?: (warning: string) => void;
}

// The engine recurses on JavaScript's stack, which is smaller than Go's.
const mostDepth = 1000;

export function headerOf(op: string, { profile, root, revision, limits, legend }: Options & LegendOption): Header {
  const depth = limits?.depth !== undefined && limits.depth > 0 ? Math.min(limits.depth, mostDepth) : mostDepth;
  return { op, profile, root, revision, limits: { ...limits, depth }, noLegend: legend === false || undefined };
}

/** Copies the payload first, since a listener may call the engine. */
export function withWarnings({ payload, warnings }: Answer, { onWarning }: WarningOption): Uint8Array {
  const copy = payload.slice();
  for (const warning of warnings) {
    if (onWarning) onWarning(warning);
    else console.warn(`pith: ${warning}`);
  }
  return copy;
}
