import { createHash } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Alarm } from '../model/alarms/alarm.ts';
import { recipientLabel } from '../model/alarms/delivery.ts';
import { messageOf } from '../model/errors.ts';
import { secretsNamedIn } from '../model/secrets/secret.ts';
import type { Settings } from '../model/settings/settings.ts';
import { reportOutage } from '../store/alarms/alarms.ts';
import { ping } from '../store/database/server.ts';
import { privateFolder } from '../store/home.ts';
import type { SealedSecret } from '../store/secrets/secrets.ts';
import type { Beat, NotifierContext } from './notifier-context.ts';

interface AlertSettings extends Pick<Settings, 'mail' | 'alertTo'> {
  sealed: SealedSecret[];
}

/** An outage that has lasted long enough to be told. */
interface Outage {
  since: number;
  cause: string;
  /** The places, in `alertTo`, of those who have been told. */
  told: number[];
}

/** A restart of the database takes less, and is not worth waking anyone. */
const SILENCE_MS = 8000;
const PROBE_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

/** Tells of a database that is down, from what is kept on disk, since the outbox is in that database. */
export class OutageWatch {
  readonly #context: NotifierContext;
  #lastBeat = performance.now();
  #kept: Settings | undefined;
  #alerting: AbortController | undefined;
  #outage: Outage | undefined;
  /** An earlier process may have left an outage untold. */
  #mayHaveOutage = true;

  constructor(context: NotifierContext) {
    this.#context = context;
  }

  down(error: unknown): void {
    if (this.#alerting) return;
    const { signal } = (this.#alerting = new AbortController());
    this.#alert(messageOf(error), signal).catch((problem) => signal.aborted || this.#context.failed(problem));
  }

  up(): void {
    this.#lastBeat = performance.now();
    this.close();
  }

  close(): void {
    this.#alerting?.abort();
    this.#alerting = undefined;
  }

  /** With the database in reach: reports an outage that has ended, and keeps changed settings on disk. */
  async settle({ doerId, settings }: Beat): Promise<void> {
    const { db, keyring, failed } = this.#context;
    if (this.#mayHaveOutage) {
      const outage = this.#outage ?? (await this.#read<Outage>('outage'));
      if (outage) await reportOutage(db, doerId, outage);
      [this.#outage, this.#mayHaveOutage] = [undefined, false];
      if (outage) await rm(this.#file('outage'), { force: true }).catch(failed);
    }
    if (settings === this.#kept) return;
    const { mail, alertTo } = settings;
    // A secret that is not set must not keep the others off the disk.
    const sealed = await Promise.all(
      secretsNamedIn([mail, alertTo]).map((name) =>
        keyring
          .readSealed([name], null)
          .catch((error) => (error.kind === 'not-found' ? [] : Promise.reject(error))),
      ),
    );
    this.#kept = settings;
    await this.#write('settings', { mail, alertTo, sealed: sealed.flat() });
  }

  async #alert(cause: string, signal: AbortSignal): Promise<void> {
    const { db, now } = this.#context;
    const since = now();
    await pause(Math.max(0, this.#lastBeat + SILENCE_MS - performance.now()), undefined, {
      signal,
      ref: false,
    });
    const answered = ping(db).then(
      () => true,
      () => false,
    );
    if (await Promise.race([answered, pause(PROBE_MS, false, { signal, ref: false })])) return this.close();
    const [settings, earlier] = await Promise.all([
      this.#read<AlertSettings>('settings'),
      this.#read<Outage>('outage'),
    ]);
    signal.throwIfAborted();
    // A Doer that has never reached this database knows of no outage, only of a wrong address.
    if (!settings) return;
    const outage = earlier ?? { since, cause, told: [] };
    [this.#outage, this.#mayHaveOutage] = [outage, true];
    await this.#write('outage', outage);
    await Promise.all(
      (settings.alertTo ?? []).map((_, place) => this.#tell(outage, settings, place, signal)),
    );
  }

  async #tell(outage: Outage, settings: AlertSettings, place: number, signal: AbortSignal): Promise<void> {
    const { db, doerName, keyring, onProblem } = this.#context;
    const recipient = settings.alertTo?.[place];
    if (recipient === undefined || outage.told.includes(place)) return;
    const { sendParcel } = await import('./send-parcel.ts');
    const notices = [{ kind: 'raised' as const, content: outageAlert(outage, db.label, doerName) }];
    const parcel = {
      key: digest(`${db.label} ${doerName} ${outage.since} ${place}`),
      database: db.label,
      notices,
      total: 1,
    };
    const open = (names: string[]): Promise<Map<string, string>> =>
      keyring.unseal(settings.sealed.filter(({ name }) => names.includes(name)));
    for (let waitMs = 1000; ; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      const { failure } = await sendParcel(parcel, {
        recipient,
        secretGroup: null,
        mail: settings.mail,
        open,
        signal,
      });
      if (signal.aborted) return;
      if (!failure) break;
      onProblem(`Could not tell ${recipientLabel(recipient)} that the database is down: ${failure.error}`);
      await pause(waitMs, undefined, { signal, ref: false });
    }
    outage.told.push(place);
    await this.#write('outage', outage);
  }

  #file(subject: string): string {
    const { db, home } = this.#context;
    return join(privateFolder(join(home, 'alerts')), `${digest(db.label)}.${subject}.json`);
  }

  async #read<Value>(subject: string): Promise<Value | undefined> {
    try {
      return JSON.parse(await readFile(this.#file(subject), 'utf8'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.#context.failed(error);
      return undefined;
    }
  }

  /** A full disk must not stop an alert. */
  async #write(subject: string, value: object): Promise<void> {
    try {
      const unfinished = `${this.#file(subject)}.${process.pid}.${Math.random()}`;
      await writeFile(unfinished, JSON.stringify(value), { mode: 0o600, flush: true });
      await rename(unfinished, this.#file(subject));
    } catch (error) {
      this.#context.failed(error);
    }
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}

function outageAlert({ since, cause }: Outage, database: string, doer: string): Alarm {
  const raisedAt = new Date(since).toISOString();
  const aboutTask = {
    task: null,
    group: '',
    timezone: null,
    runId: null,
    plannedAt: null,
    businessDate: null,
  };
  const handling = {
    acknowledgedAt: null,
    acknowledgedBy: null,
    note: null,
    resolvedAt: null,
    resolution: null,
  };
  return {
    id: 0,
    kind: 'database',
    target: database,
    doer,
    message: cause,
    count: 1,
    raisedAt,
    lastAt: raisedAt,
    flapping: false,
    ...aboutTask,
    ...handling,
  };
}
