import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export interface EntryCommand {
  command: string;
  args: string[];
  /** What to add to the child's environment. */
  env: Record<string, string>;
}

/** A file or folder that ships with Belfry, such as `packageFile('resources', 'icon.png')`. */
export function packageFile(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'db', 'migrations'))) {
    if (dirname(folder) === folder)
      throw new Error('This copy of Belfry has no db folder. Install it again.');
    folder = dirname(folder);
  }
  return join(folder, ...parts);
}

/** How to run `NAME.entry.ts` as a process of its own, on Node or on the Node inside Electron. */
export function entryCommand(name: string, args: readonly string[] = []): EntryCommand {
  // The tests run from source, but start the built entries, which load in a fraction of the time.
  const isBuilt = !import.meta.url.endsWith('.ts') || process.env.BELFRY_ENTRIES_BUILT;
  const script = isBuilt ? [packageFile('dist', `${name}.js`)] : fromSource(name);
  return {
    command: process.execPath,
    args: [...script, ...args],
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  };
}

function fromSource(name: string): string[] {
  const sources = packageFile('src-main');
  const files = readdirSync(sources, { recursive: true, encoding: 'utf8' });
  const entry = files.find((file) => basename(file) === `${name}.entry.ts`);
  if (!entry) throw new Error(`There is no ${name}.entry.ts under ${sources}.`);
  const loader = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
  return ['--import', loader, join(sources, entry)];
}
