import { reasonOf } from '../model/errors.ts';
import { reportRefusal } from '../store/alarms/alarms.ts';
import { isAway } from '../store/connections/database-errors.ts';
import { storableText } from '../store/storable-text.ts';
import { type AlertFiles, digest } from './alert-files.ts';
import { DirectAlert } from './direct-alert.ts';
import type { NotifierContext } from './notifier-context.ts';

const ALERT_AFTER_MS = 8000;
const FEWEST_FAILURES = 3;
/** A failed call is made again within two seconds, so this long with no failure means that all succeed. */
const QUIET_MS = 5000;

/**
 * Alerts when calls keep failing although the database is there. A success counts for nothing, since one
 * kind of call may fail for ever while the others succeed.
 */
export class RefusalWatch {
  readonly #context: NotifierContext;
  readonly #alert: DirectAlert;
  #streak: { since: number; beganAt: number; failures: number } | undefined;
  /** A process that has just started does not know yet whether its forerunner's trouble is over. */
  #quietAt = performance.now() + QUIET_MS;
  #hasBeaten = false;
  #alerting: AbortController | undefined;

  constructor(context: NotifierContext, files: AlertFiles) {
    const { doerName } = context;
    this.#context = context;
    this.#alert = new DirectAlert(context, files, {
      kind: 'refused',
      about: doerName,
      file: `refused-${digest(doerName)}`,
    });
  }

  beat(): void {
    this.#hasBeaten = true;
  }

  /** A call that took long to fail will take as long to fail again. */
  callFailed(error: unknown, tookMs = 0): void {
    const now = performance.now();
    // A lost connection is an outage's matter, unless heartbeats get through in between.
    const counts = !isAway(error) || this.#hasBeaten;
    if (isAway(error)) this.#hasBeaten = false;
    if (!counts && !this.#alerting) return;
    if (!this.#streak || (now > this.#quietAt && !this.#alerting))
      this.#streak = { since: this.#context.now(), beganAt: now, failures: 0 };
    this.#quietAt = Math.max(this.#quietAt, now + QUIET_MS + 2 * tookMs);
    this.#streak.failures++;
    const { since, beganAt, failures } = this.#streak;
    if (!this.#alerting && failures >= FEWEST_FAILURES && now - beganAt >= ALERT_AFTER_MS)
      void this.#raise(since, error);
  }

  /** For a Doer that will not try again. Resolves when everyone has been told. */
  raiseNow(error: unknown): Promise<void> {
    this.close();
    return this.#raise(this.#context.now(), error);
  }

  /** After a look that succeeded: reports trouble that has ended. Returns whether there was any. */
  async settle(doerId: number): Promise<boolean> {
    if (performance.now() <= this.#quietAt) return false;
    this.close();
    return this.#alert.resolve(doerId);
  }

  close(): void {
    this.#alerting?.abort();
    this.#alerting = undefined;
  }

  async #raise(since: number, error: unknown): Promise<void> {
    const cause = storableText(reasonOf(error));
    const { db, doerName, failed } = this.#context;
    const { signal } = (this.#alerting = new AbortController());
    // This call may well be refused too.
    reportRefusal(db, doerName, cause).catch(() => {});
    await this.#alert.raise(since, cause, signal).catch((problem) => signal.aborted || failed(problem));
  }
}
