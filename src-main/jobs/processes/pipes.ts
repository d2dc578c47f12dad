import { execFileSync } from 'node:child_process';
import { chmodSync, closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Pipe {
  read: number;
  write: number;
}

const LARGEST_BATCH = 96;

/**
 * Real pipes for a job's output. Node's own are sockets, on which `echo >/dev/stderr` fails under
 * Linux. Node cannot make a pipe, so they are named ones, made in batches and unlinked at once.
 */
export class PipeSupply {
  private readonly spare: Pipe[] = [];
  private batch = 6;

  /** Nothing where Node's own will do, or where there is no writable folder to make them in. */
  take(count: number): Pipe[] | undefined {
    if (process.platform !== 'linux') return undefined;
    try {
      if (this.spare.length < count) this.refill();
    } catch {
      return undefined;
    }
    return this.spare.splice(0, count);
  }

  private refill(): void {
    const folder = mkdtempSync(join(tmpdir(), 'belfry-pipes-'));
    try {
      const paths = Array.from({ length: this.batch }, (_, index) => join(folder, String(index)));
      // The folder keeps others out. The mode lets a job that runs as another user reopen its own.
      execFileSync('mkfifo', ['-m', '666', ...paths], { stdio: 'ignore' });
      for (const path of paths) this.spare.push(openPipe(path));
      this.batch = Math.min(LARGEST_BATCH, this.batch * 2);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

function openPipe(path: string): Pipe {
  const read = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return { read, write: openSync(path, constants.O_WRONLY) };
  } catch (error) {
    closeSync(read);
    throw error;
  }
}

/**
 * A job's input as a nameless file in memory, which it can reopen as /dev/stdin. A socket cannot be reopened,
 * and a named pipe would wait for ever. Nothing where Node's own pipe must do.
 */
export function inputFile(text: string): number | undefined {
  let folder: string | undefined;
  try {
    if (process.platform !== 'linux') return undefined;
    folder = mkdtempSync('/dev/shm/belfry-input-');
    const path = join(folder, 'input');
    writeFileSync(path, text);
    chmodSync(path, 0o444);
    return openSync(path, 'r');
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
