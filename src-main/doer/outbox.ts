import { join } from 'node:path';
import { messageOf } from '../model/errors.ts';
import {
  type Attempt,
  type RunChunk,
  type RunResult,
  type SyncAnswer,
  storeOutput,
} from '../store/doers/doer-calls.ts';
import type { DoerContext } from './doer-context.ts';
import { outputLimitBytes } from './job-requests.ts';
import { Lane } from './lane.ts';
import type { Spool } from './spool.ts';

export const RESULTS_AT_A_TIME = 1000;
const OUTPUT_CHARACTERS_AT_A_TIME = 2_000_000;
const OUTPUT_EVERY_MS = 200;
/** A result that the database has not taken in this time goes to disk. */
const SPOOL_AFTER_MS = 200;
/** How long a run rests after its result or output met an error of its own, so that the others go on. */
const REST_MS = 2000;

interface SpoolFile {
  name: string;
  unsent: number;
}

interface Entry {
  result: RunResult;
  file?: SpoolFile;
}

export interface OutboxParts {
  doer: DoerContext;
  takeOutput(): RunChunk[];
  /** There are results to send, or some have become safe on disk. */
  changed(): void;
}

function keyOf({ id, attempt }: Attempt): number {
  return id * 128 + attempt;
}

/** Keeps results and output until the database has them. A result is sent only after its output. */
export class Outbox {
  readonly #parts: OutboxParts;
  readonly #entries = new Map<number, Entry>();
  readonly #chunks = new Map<number, RunChunk[]>();
  readonly #files = new Set<string>();
  readonly #resting = new Set<number>();
  readonly #outputLane: Lane;
  readonly #spoolLane: Lane;
  #spool: Spool | undefined;
  #isSpoolAsked = false;

  constructor(parts: OutboxParts) {
    this.#parts = parts;
    this.#outputLane = new Lane(() => this.#sendOutput(), parts.doer.failed);
    this.#spoolLane = new Lane(
      () => this.#writeSpool(),
      (error) =>
        parts.doer.warn(
          `Results cannot be kept in ${this.#spool?.folder}, so they wait in memory: ${messageOf(error)}`,
        ),
    );
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  /** Whether every result would outlive this process. */
  get isSafe(): boolean {
    return [...this.#entries.values()].every((entry) => entry.file);
  }

  has(attempt: Attempt): boolean {
    return this.#entries.has(keyOf(attempt));
  }

  add(result: RunResult, lastOutput: RunChunk[]): void {
    this.#entries.set(keyOf(result), { result });
    if (lastOutput.length > 0) {
      this.#queue(lastOutput);
      this.#outputLane.ask();
    }
    if (this.#isSpoolAsked) return;
    this.#isSpoolAsked = true;
    this.#spoolLane.askWithin(SPOOL_AFTER_MS);
  }

  outputSoon(): void {
    this.#outputLane.askWithin(OUTPUT_EVERY_MS);
  }

  ready(): RunResult[] {
    const results: RunResult[] = [];
    for (const [key, { result }] of this.#entries) {
      if (this.#chunks.has(key) || this.#resting.has(result.id)) continue;
      if (results.push(result) === RESULTS_AT_A_TIME) break;
    }
    return results;
  }

  /** Returns whether a full load was sent, so that more may be ready. */
  sent(results: RunResult[], { busy, setAside }: Pick<SyncAnswer, 'busy' | 'setAside'>): boolean {
    this.#rest(setAside);
    const refused = new Set([...busy, ...setAside]);
    for (const result of results) {
      const entry = this.#entries.get(keyOf(result));
      if (!entry || refused.has(result.id)) continue;
      this.#entries.delete(keyOf(result));
      if (entry.file && --entry.file.unsent === 0) void this.#discard(entry.file.name);
    }
    return results.length === RESULTS_AT_A_TIME && busy.length < results.length;
  }

  /** Takes up the results that an earlier or neighbouring Doer left on disk. */
  async collect(spool: Spool): Promise<void> {
    this.#spool = spool;
    for (const name of await spool.files()) {
      if (this.#files.has(name)) continue;
      this.#files.add(name);
      try {
        const { results, chunks } = await spool.read(name);
        const unknown = results.filter((result) => !this.has(result));
        const file = { name, unsent: unknown.length };
        for (const result of unknown) this.#entries.set(keyOf(result), { result, file });
        this.#queue(chunks);
        this.#outputLane.ask();
        if (file.unsent === 0) this.#files.delete(name);
        this.#parts.changed();
      } catch (error) {
        const isGone = (error as NodeJS.ErrnoException).code === 'ENOENT';
        if (!isGone)
          this.#parts.doer.warn(
            `The spooled results in ${join(spool.folder, name)} cannot be read: ${messageOf(error)}`,
          );
      }
    }
  }

  /** For a database that is no longer this Doer's, where a run's id may name another run. */
  stopSending(): void {
    void this.#outputLane.close();
  }

  /** Makes a last try at putting on disk whatever is unsent. */
  async close(): Promise<void> {
    this.stopSending();
    await this.#spoolLane.close();
    await this.#writeSpool().catch((error: unknown) =>
      this.#parts.doer.warn(`Results were lost: ${messageOf(error)}`),
    );
  }

  #rest(runIds: number[]): void {
    const fresh = runIds.filter((id) => !this.#resting.has(id));
    if (fresh.length === 0) return;
    for (const id of fresh) this.#resting.add(id);
    setTimeout(() => {
      for (const id of fresh) this.#resting.delete(id);
      this.#outputLane.ask();
      this.#parts.changed();
    }, REST_MS).unref();
  }

  #queue(chunks: RunChunk[]): void {
    for (const chunk of chunks) {
      const queued = this.#chunks.get(keyOf(chunk));
      if (queued) queued.push(chunk);
      else this.#chunks.set(keyOf(chunk), [chunk]);
    }
  }

  async #sendOutput(): Promise<void> {
    const { doer, takeOutput, changed } = this.#parts;
    // Output left with its job is held within the limit, so none is taken while some is unsent.
    const isResting = (chunks: RunChunk[]): boolean => this.#resting.has(chunks[0]?.id ?? 0);
    if ([...this.#chunks.values()].every(isResting)) this.#queue(takeOutput());
    const load: RunChunk[] = [];
    const counts = new Map<number, number>();
    let characters = 0;
    for (const [key, chunks] of this.#chunks) {
      for (const chunk of isResting(chunks) ? [] : chunks) {
        if (characters >= OUTPUT_CHARACTERS_AT_A_TIME) break;
        characters += chunk.text.length;
        load.push(chunk);
        counts.set(key, (counts.get(key) ?? 0) + 1);
      }
    }
    if (load.length === 0) return;
    const setAside = await storeOutput(doer.db, doer.id, load, outputLimitBytes(doer.settings));
    this.#rest(setAside);
    for (const [key, count] of counts) {
      const queued = this.#chunks.get(key) ?? [];
      const rest = setAside.includes(queued[0]?.id ?? 0) ? queued : queued.slice(count);
      // Setting it anew sends it to the back, so one loud job does not hold up the others.
      this.#chunks.delete(key);
      if (rest.length > 0) this.#chunks.set(key, rest);
    }
    if (this.#entries.size > 0) changed();
    if ([...this.#chunks.values()].every(isResting)) this.outputSoon();
    else this.#outputLane.ask();
  }

  async #writeSpool(): Promise<void> {
    this.#isSpoolAsked = false;
    const unsaved = [...this.#entries].filter(([, entry]) => !entry.file);
    if (!this.#spool || unsaved.length === 0) return;
    const name = this.#spool.newFile();
    this.#files.add(name);
    try {
      await this.#spool.write(name, {
        results: unsaved.map(([, entry]) => entry.result),
        chunks: unsaved.flatMap(([key]) => this.#chunks.get(key) ?? []),
      });
    } catch (error) {
      this.#files.delete(name);
      throw error;
    }
    const unsent = unsaved.filter(([key]) => this.#entries.has(key));
    const file = { name, unsent: unsent.length };
    for (const [, entry] of unsent) entry.file = file;
    if (unsent.length === 0) await this.#discard(name);
    this.#parts.changed();
  }

  async #discard(name: string): Promise<void> {
    // A file that stays is only sent again.
    await this.#spool?.remove(name).catch(() => {});
    this.#files.delete(name);
  }
}
