import { setTimeout as pause } from 'node:timers/promises';
import type { LogAgent } from '../model/alarms/notice-settings.ts';
import { isUnreachable, messageOf } from '../model/errors.ts';
import { watchForAlarms } from '../store/alarms/alarms.ts';
import { Courier } from './courier.ts';
import { LogFeeder } from './log-feeder.ts';
import { Monitoring } from './monitoring.ts';
import type { Beat, NotifierContext, NotifierOptions } from './notifier-context.ts';
import { OutageWatch } from './outage-watch.ts';

/** A Doer's voice. Nothing here throws, or makes its caller wait. */
export interface Notifier {
  /** After each heartbeat that the database answered. */
  beat(beat: Beat): void;
  /** On each failed contact. The next beat means that the database is back. */
  databaseDown(error: unknown): void;
  /** Makes a last, brief try at sending. */
  close(): Promise<void>;
}

const LAST_TRY_MS = 3000;
const SOONEST_LOOK_MS = 250;

export function startNotifier(options: NotifierOptions): Notifier {
  const { db, onProblem } = options;
  const stopped = new AbortController();
  const context: NotifierContext = { ...options, signal: stopped.signal, failed, look };
  const courier = new Courier(context);
  const outages = new OutageWatch(context);
  const monitoring = new Monitoring(context);
  const feeders = new Map<string, LogFeeder>();
  /** Unset while the database is away. */
  let latest: Beat | undefined;
  let looking: Promise<void> | undefined;
  let lookAgain = false;
  let isClosing = false;
  let timer: NodeJS.Timeout | undefined;

  function failed(error: unknown): void {
    if (!isUnreachable(error) && !stopped.signal.aborted) onProblem(`Notices: ${messageOf(error)}`);
  }

  function look(): void {
    lookAgain = true;
    if (looking || isClosing || !latest) return;
    lookAgain = false;
    looking = lookOnce(latest)
      .catch(failed)
      .finally(() => {
        looking = undefined;
        if (lookAgain) look();
      });
  }

  async function lookOnce(beat: Beat): Promise<void> {
    clearTimeout(timer);
    await courier.record(beat.doerId);
    await outages.settle(beat);
    const { more, sendInMs, logAgents } = await watchForAlarms(db, beat.doerId);
    const fed = Object.entries(logAgents).map(([key, agent]) => feederOf(key, agent).feed(beat));
    let waitMs = more ? 0 : undefined;
    if (typeof sendInMs === 'number' && !courier.isFull) {
      if (sendInMs <= 0 || isClosing) await courier.take(beat, isClosing);
      waitMs ??= sendInMs > 0 ? sendInMs : SOONEST_LOOK_MS;
    }
    if (isClosing) await Promise.all(fed);
    else if (waitMs !== undefined) timer = setTimeout(look, Math.ceil(waitMs)).unref();
  }

  function feederOf(key: string, agent: LogAgent): LogFeeder {
    const feeder = feeders.get(key) ?? new LogFeeder(context, key, agent);
    feeders.set(key, feeder);
    return feeder;
  }

  async function lastTry(beat: Beat): Promise<void> {
    await looking;
    await courier.idle();
    await lookOnce(beat);
    await courier.idle();
    await courier.record(beat.doerId);
  }

  return {
    beat(beat) {
      if (isClosing) return;
      latest = beat;
      outages.up();
      try {
        if (options.onlyRequest === undefined) monitoring.beat(beat.settings);
      } catch (error) {
        failed(error);
      }
      look();
    },
    databaseDown(error) {
      latest = undefined;
      if (!isClosing) outages.down(error);
    },
    async close() {
      isClosing = true;
      clearTimeout(timer);
      outages.close();
      monitoring.close();
      const patience = pause(LAST_TRY_MS, undefined, { signal: stopped.signal }).catch(() => {});
      if (latest) await Promise.race([lastTry(latest).catch(failed), patience]);
      stopped.abort();
      for (const feeder of feeders.values()) feeder.close();
    },
  };
}
