import { closeSync, fstatSync, openSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { OrphanEnding } from '../../jobs/processes/orphans.ts';
import type { RunChunk, RunResult } from '../../store/doers/doer-calls.ts';
import { resultOf } from '../result-of.ts';
import {
  type JournalLine,
  type KeptResult,
  keyOf,
  LOCK_FILE,
  type Origin,
  originOf,
  PART_SUFFIX,
} from './journal-format.ts';
import { takeLock } from './take-lock.ts';

export interface JournalContents {
  results: KeptResult[];
  /** The jobs that began, or may have, and whose results were not taken. */
  begun: number[];
  /** The newest part, if it is whole and no line is damaged. */
  whole?: { part: number; path: string; origin: Origin };
  damagedFiles: string[];
}

export interface LeftJournal extends JournalContents {
  /**
   * same-boot: these are the very files, and memory has held every write to them, synced or not.
   * same-machine: the very files, but a power cut may have taken their last lines.
   * unknown: a copy, another machine's, or damaged. Its Doer may be alive.
   */
  source: 'same-boot' | 'same-machine' | 'unknown';
}

/** Nothing if its Doer holds it. The lock is kept while reading, so a Doer that is starting cannot write. */
export async function readLeftJournal(folder: string, doerId: number): Promise<LeftJournal | undefined> {
  const lock = openLock(folder);
  try {
    const answer = lock === undefined ? 'unsupported' : takeLock(lock);
    if (answer === 'held') return undefined;
    const contents = await readJournal(folder, doerId);
    return {
      ...contents,
      source: lock !== undefined && answer === 'taken' ? await sourceOf(contents, lock) : 'unknown',
    };
  } finally {
    if (lock !== undefined) closeSync(lock);
  }
}

export function isHeld(folder: string): boolean {
  const lock = openLock(folder);
  if (lock === undefined) return false;
  try {
    return takeLock(lock) === 'held';
  } finally {
    closeSync(lock);
  }
}

function openLock(folder: string): number | undefined {
  try {
    return openSync(join(folder, LOCK_FILE), 'r+');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

async function sourceOf({ whole }: JournalContents, lock: number): Promise<LeftJournal['source']> {
  if (!whole) return 'unknown';
  const part = await stat(whole.path, { bigint: true });
  const here = originOf(fstatSync(lock, { bigint: true }), part);
  // A tool that puts an older file back in place also sets its date back.
  if (here.files !== whole.origin.files || part.mtimeNs !== part.ctimeNs) return 'unknown';
  if (here.boot && here.boot === whole.origin.boot) return 'same-boot';
  return here.host === whole.origin.host ? 'same-machine' : 'unknown';
}

export async function readJournal(folder: string, doerId: number): Promise<JournalContents> {
  const names = (await readdir(folder)).filter((name) => name !== LOCK_FILE);
  const parts = names
    .filter((name) => name.endsWith(PART_SUFFIX))
    .sort((one, other) => Number.parseInt(one, 10) - Number.parseInt(other, 10));
  const begun = new Set<number>();
  const results = new Map<number, KeptResult>();
  const damagedFiles = new Set<string>();
  let whole: JournalContents['whole'];

  for (const name of [...parts, ...names.filter((other) => other.endsWith('.orphans'))]) {
    const path = join(folder, name);
    // What follows the last line feed is a write that was cut short.
    for (const text of (await readFile(path, 'utf8')).split('\n').slice(0, -1)) {
      try {
        const line: JournalLine = JSON.parse(text);
        for (const key of line.begun ?? []) begun.add(key);
        if (line.ended) results.set(keyOf(line.ended.result), line.ended);
        for (const key of line.taken ?? []) {
          begun.delete(key);
          results.delete(key);
        }
        if (line.whole) whole = { part: Number.parseInt(name, 10), path, origin: line.whole };
        // The Doer's own result says more, such as who killed the job.
        if (!line.orphan || results.has(keyOf(line.orphan))) continue;
        const kept = resultOfOrphan(line.orphan, doerId);
        if (kept) results.set(keyOf(line.orphan), kept);
        else begun.delete(keyOf(line.orphan));
      } catch {
        damagedFiles.add(path);
      }
    }
  }
  return {
    results: [...results.values()],
    begun: [...new Set([...begun, ...results.keys()])],
    whole: damagedFiles.size === 0 ? whole : undefined,
    damagedFiles: [...damagedFiles],
  };
}

function resultOfOrphan(
  { outcome, chunks, ...ending }: OrphanEnding,
  doerId: number,
): KeptResult | undefined {
  if (!outcome) return undefined;
  const { id, attempt, doer } = ending;
  const kill = { cause: 'doer-died', message: `Killed because its Doer, ${doer}, died.` } as const;
  return {
    result: resultOf({ ...ending, doerId, outcome, kill }),
    chunks: chunks.map((chunk) => ({ id, attempt, ...chunk, replaces: true })),
  };
}

/** A file of results as version 0.1 wrote it. */
export async function readSpoolFile(path: string): Promise<KeptResult[]> {
  const { results, chunks }: { results: RunResult[]; chunks: RunChunk[] } = JSON.parse(
    await readFile(path, 'utf8'),
  );
  if (!Array.isArray(results) || !Array.isArray(chunks)) throw new Error('it holds no results');
  return results.map((result) => ({
    result,
    chunks: chunks.filter((chunk) => keyOf(chunk) === keyOf(result)),
  }));
}

/** The journals in a spool folder, by their Doers' ids, and the files of version 0.1. */
export async function listSpool(folder: string): Promise<{ doerIds: number[]; files: string[] }> {
  const names = await readdir(folder).catch((): string[] => []);
  return {
    doerIds: names.filter((name) => /^\d+$/.test(name)).map(Number),
    files: names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name)),
  };
}

/** Every result in a spool folder that the database is not known to have, whoever holds it. */
export async function readWaitingResults(folder: string): Promise<RunResult[]> {
  const { doerIds, files } = await listSpool(folder);
  const read = await Promise.all(
    [
      ...doerIds.map((id) => readJournal(join(folder, String(id)), id).then(({ results }) => results)),
      ...files.map(readSpoolFile),
    ].map((reading) => reading.catch(unlessGone)),
  );
  return read.flat().map(({ result }) => result);
}

function unlessGone(error: NodeJS.ErrnoException): KeptResult[] {
  if (error.code === 'ENOENT') return [];
  throw error;
}
