import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../model/errors.ts';
import { isAway } from '../store/connections/database-errors.ts';
import { ping } from '../store/database/server.ts';
import type { AlertFiles } from './alert-files.ts';
import { DirectAlert } from './direct-alert.ts';
import type { NotifierContext } from './notifier-context.ts';

/** A restart of the database takes less, and is not worth waking anyone. */
const SILENCE_MS = 8000;
const PROBE_MS = 1000;

/** Alerts when the database is away. */
export class OutageWatch {
  readonly #context: NotifierContext;
  readonly #alert: DirectAlert;
  #lastAnswer = performance.now();
  #alerting: AbortController | undefined;

  constructor(context: NotifierContext, files: AlertFiles) {
    this.#context = context;
    this.#alert = new DirectAlert(context, files, {
      kind: 'database',
      about: context.db.label,
      file: 'outage',
    });
  }

  down(error: unknown): void {
    if (this.#alerting) return;
    const { signal } = (this.#alerting = new AbortController());
    this.#alertIfSilent(messageOf(error), signal).catch(
      (problem) => signal.aborted || this.#context.failed(problem),
    );
  }

  /** The database answered, if only to refuse. */
  up(): void {
    this.#lastAnswer = performance.now();
    this.close();
  }

  close(): void {
    this.#alerting?.abort();
    this.#alerting = undefined;
  }

  /** With the database in reach: reports an outage that has ended. */
  async settle(doerId: number): Promise<void> {
    await this.#alert.resolve(doerId);
  }

  async #alertIfSilent(cause: string, signal: AbortSignal): Promise<void> {
    const { db, now } = this.#context;
    const since = now();
    const waiting = { signal, ref: false };
    await pause(Math.max(0, this.#lastAnswer + SILENCE_MS - performance.now()), undefined, waiting);
    const answered = ping(db).then(
      () => true,
      (error) => !isAway(error),
    );
    if (await Promise.race([answered, pause(PROBE_MS, false, waiting)])) this.close();
    else await this.#alert.raise(since, cause, signal);
  }
}
