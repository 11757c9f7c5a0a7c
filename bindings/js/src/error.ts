/** A refusal, as the engine reports it. */
export interface Refusal {
  code: string;
  message: string;
  line?: number;
  column?: number;
  offset?: number;
}

/** Pith's refusal of an input. Branch on `code`, which is stable; the message may change. */
export class PithError extends Error {
  override readonly name = 'PithError';
  readonly code: string;
  /** Counts from 1, if the fault has a place in a text. */
  readonly line: number | undefined;
  readonly column: number | undefined;
  /** Counts bytes of UTF-8 from 0, if the fault has a place. */
  readonly offset: number | undefined;

  constructor(refusal: Refusal, options?: ErrorOptions) {
    super(refusal.message, options);
    this.code = refusal.code;
    this.line = refusal.line;
    this.column = refusal.column;
    this.offset = refusal.offset;
  }
}

export function refuse(code: string, reason: string, cause?: unknown): PithError {
  return new PithError({ code, message: `${reason} [${code}]` }, cause === undefined ? {} : { cause });
}

/** Firefox has an error of its own for a stack that has run out. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && (error.name === 'InternalError' || /call stack/.test(error.message));
}
