import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Pipe {
  read: number;
  write: number;
}

const LARGEST_BATCH = 96;

/**
 * Real pipes for a job's input and output. Node's own are sockets, on which `echo >/dev/stderr` fails under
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
