import { type BigIntStats, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { OrphanEnding } from '../../jobs/processes/orphans.ts';
import type { Attempt, RunChunk, RunResult } from '../../store/doers/doer-calls.ts';

// Each Doer has a folder in the spool, named by its id. It holds the lock file, the numbered parts of the
// journal, and a file from each launcher that outlived the Doer. Those have one JSON object to a line.

/** Locked for as long as the Doer lives, even frozen. It is never written to. */
export const LOCK_FILE = 'lock';
export const PART_SUFFIX = '.journal';

export interface KeptResult {
  result: RunResult;
  /** Its output that the database may not have. */
  chunks: RunChunk[];
}

/** Where a part was written. */
export interface Origin {
  host: string;
  boot: string | undefined;
  /** Differs for a copy of the files, and for files that were overwritten. */
  files: string;
}

export interface JournalLine {
  /** Written before these jobs begin. */
  begun?: number[];
  ended?: KeptResult;
  /** The database has these results. */
  taken?: number[];
  /** From this line on, the part names every job that has begun and is not taken. */
  whole?: Origin;
  orphan?: OrphanEnding;
}

export function keyOf({ id, attempt }: Attempt): number {
  return id * 128 + attempt;
}

export function attemptOf(key: number): Attempt {
  return { id: Math.floor(key / 128), attempt: key % 128 };
}

export function spoolFolder(home: string, installationId: string): string {
  return join(home, 'spool', installationId);
}

export function processTagOf(doerId: number): string {
  return `doer-${doerId}-`;
}

export function originOf(lock: BigIntStats, part: BigIntStats): Origin {
  const files = [lock.ino, lock.ctimeNs, part.ino].join(' ');
  return { host: hostname(), boot: bootId(), files };
}

/** Only Linux tells one boot from the next. */
function bootId(): string | undefined {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim();
  } catch {
    return undefined;
  }
}
