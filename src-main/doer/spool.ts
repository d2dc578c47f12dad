import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { RunChunk, RunResult } from '../store/doers/doer-calls.ts';

export interface Spooled {
  results: RunResult[];
  chunks: RunChunk[];
}

/**
 * Results that the database has not taken, on disk. Any Doer with this home and this database may send
 * them, since sending one twice does no harm.
 */
export class Spool {
  readonly folder: string;

  constructor(home: string, installationId: string) {
    this.folder = join(home, 'spool', installationId);
  }

  newFile(): string {
    return `${randomUUID()}.json`;
  }

  /** The file appears whole or not at all. */
  async write(file: string, spooled: Spooled): Promise<void> {
    const partial = join(this.folder, `${file}.partial`);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const handle = await open(partial, 'w', 0o600);
    try {
      await handle.writeFile(JSON.stringify(spooled));
      await handle.sync();
      await handle.close();
      await rename(partial, join(this.folder, file));
    } catch (error) {
      await handle.close();
      await rm(partial, { force: true });
      throw error;
    }
    // The new name outlives a power cut only once its folder is synced, which Windows has no way to do.
    if (process.platform === 'win32') return;
    const folder = await open(this.folder);
    await folder.sync().finally(() => folder.close());
  }

  async files(): Promise<string[]> {
    const names = await readdir(this.folder).catch((): string[] => []);
    return names.filter((name) => name.endsWith('.json'));
  }

  async read(file: string): Promise<Spooled> {
    const spooled: Spooled = JSON.parse(await readFile(join(this.folder, file), 'utf8'));
    if (!Array.isArray(spooled.results) || !Array.isArray(spooled.chunks))
      throw new Error('it holds no results');
    return spooled;
  }

  remove(file: string): Promise<void> {
    return rm(join(this.folder, file), { force: true });
  }
}
