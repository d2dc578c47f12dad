import { type Interface, type Remedy, withRemedy } from './remedies.ts';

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
  remedy?: Remedy;
}

interface ErrorDetails {
  problems?: Problem[];
  remedy?: Remedy;
  /** Whose words `message` has for the remedy. */
  shownIn?: Interface;
  cause?: unknown;
}

/** An error whose message is written for the user: what happened, where, and what to do. */
export class BelfryError extends Error {
  override readonly name = 'BelfryError';
  readonly kind: ErrorKind;
  readonly problems: Problem[];
  /** The message without its remedy. */
  readonly reason: string;
  readonly remedy: Remedy | undefined;

  constructor(kind: ErrorKind, reason: string, details: ErrorDetails = {}) {
    const { problems = [], remedy, shownIn = 'commandLine', cause } = details;
    super(withRemedy(reason, remedy, shownIn), { cause });
    this.kind = kind;
    this.problems = problems;
    this.reason = reason;
    this.remedy = remedy;
  }
}

export function isOfKind(error: unknown, kind: ErrorKind): boolean {
  return error instanceof BelfryError && error.kind === kind;
}

export function isUnreachable(error: unknown): boolean {
  return isOfKind(error, 'unreachable');
}

/** With `shownIn`, the remedy is in the words of that interface. */
export function messageOf(error: unknown, shownIn?: Interface): string {
  if (shownIn && error instanceof BelfryError) return withRemedy(error.reason, error.remedy, shownIn);
  return error instanceof Error ? error.message : String(error);
}

/** The message without a remedy, for text that is stored and then read in any interface. */
export function reasonOf(error: unknown): string {
  return error instanceof BelfryError ? error.reason : messageOf(error);
}
