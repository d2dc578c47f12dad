/** Why a request failed. The command line turns this into its exit status. */
export type ErrorKind =
  /** The input is wrong, and nothing changed. */
  | 'input'
  /** The input is well formed, but cannot be carried out now. */
  | 'refused'
  /** A person should decide first, and nothing changed. The message says what; call again with the answer. */
  | 'question'
  | 'not-found'
  /** The login lacks a right. */
  | 'forbidden'
  /** Someone else saved first. */
  | 'conflict'
  /** The database did not answer. A write may or may not have happened. */
  | 'unreachable';

/** One fault in some input. */
export interface Problem {
  /** The keys that lead to the value, such as `['schedule', 'every']`. */
  path: (string | number)[];
  message: string;
}

/** An error whose message is written for the user: what happened, where, and what to do. */
export class BelfryError extends Error {
  override readonly name = 'BelfryError';
  readonly kind: ErrorKind;
  readonly problems: Problem[];

  constructor(kind: ErrorKind, message: string, options: { problems?: Problem[]; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.kind = kind;
    this.problems = options.problems ?? [];
  }
}

export function isOfKind(error: unknown, kind: ErrorKind): boolean {
  return error instanceof BelfryError && error.kind === kind;
}

export function isUnreachable(error: unknown): boolean {
  return isOfKind(error, 'unreachable');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
