import { type ChildProcess, spawn } from 'node:child_process';
import type { LogAgent } from '../model/alarms/notice-settings.ts';
import { claimLog, recordLog, setLogPageAside } from '../store/log/log.ts';
import { ordinaryEnvironment } from '../store/ordinary-environment.ts';
import { entryCommand } from '../store/package-files.ts';
import { storableText } from '../store/storable-text.ts';

import type { Beat, NotifierContext } from './notifier-context.ts';
import { findUnfitParts } from './unfit-parts.ts';

const ANSWER_WITHIN_MS = 30_000;
const IDLE_FOR_MS = 60_000;

/** Gives one log agent its entries. The agent has a process of its own, so it can crash or hang and harm nothing. */
export class LogFeeder {
  readonly #context: NotifierContext;
  readonly #key: string;
  readonly #agent: LogAgent;
  #child: ChildProcess | undefined;
  #timer: NodeJS.Timeout | undefined;
  #feeding: Promise<void> | undefined;

  constructor(context: NotifierContext, key: string, agent: LogAgent) {
    [this.#context, this.#key, this.#agent] = [context, key, agent];
  }

  /** Resolves when the agent has had all there is, or has failed. */
  feed(beat: Beat): Promise<void> {
    this.#feeding ??= this.#feed(beat)
      .catch(this.#context.callFailed)
      .finally(() => {
        this.#feeding = undefined;
      });
    return this.#feeding;
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  async #feed({ installationId }: Beat): Promise<void> {
    const { db, signal } = this.#context;
    const { logEntries } = await import('./log-entries.ts');
    while (!signal.aborted) {
      const taken = await claimLog(db, this.#key);
      if (!taken || signal.aborted) return;
      const unfit = findUnfitParts(taken.entries, (entries) => logEntries({ ...taken, entries }));
      if (unfit) {
        for (const page of new Set(unfit.parts.map((entry) => entry.page)))
          await setLogPageAside(db, this.#key, page, storableText(unfit.cause));
        continue;
      }
      const entries = logEntries(taken).map(({ key, ...entry }) => ({
        ...entry,
        database: db.label,
        id: [installationId, ...key].join('.'),
      }));
      const error = await this.#handOver(entries);
      if (error !== undefined && signal.aborted) return;
      await recordLog(db, this.#key, taken.ids, error && storableText(error.slice(0, 1000)));
      // The next try loads the module afresh, in case it was mended.
      if (error !== undefined) return this.close();
    }
  }

  async #handOver(entries: object[]): Promise<string | undefined> {
    const child = (this.#child ??= this.#start());
    let answer = (_error: string | undefined): void => {};
    const replied = (reply: { error?: string } | null): void => answer(reply?.error?.toString());
    const ended = (status: number | null): void => answer(`Its process ended with status ${status}.`);
    clearTimeout(this.#timer);
    const error = await new Promise<string | undefined>((resolve) => {
      answer = resolve;
      this.#timer = setTimeout(resolve, ANSWER_WITHIN_MS, 'It did not answer within 30 seconds.');
      child.once('message', replied).once('exit', ended);
      child.send(entries, (problem) => problem && resolve(problem.message));
    });
    child.off('message', replied).off('exit', ended);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.close(), IDLE_FOR_MS).unref();
    return error;
  }

  #start(): ChildProcess {
    const { file, module = '' } = this.#agent;
    const { command, args, env } = entryCommand('log-agent', file ? ['file', file] : ['module', module]);
    const child = spawn(command, args, {
      env: { ...ordinaryEnvironment(), ...env },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    });
    return child.on('error', this.#context.failed).on('exit', () => {
      if (this.#child === child) this.#child = undefined;
    });
  }
}
