import { appendFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../model/errors.ts';

const [kind, path = ''] = process.argv.slice(2);

async function write(entries: object[]): Promise<void> {
  if (kind === 'module') {
    const { default: agent } = await import(pathToFileURL(path).href);
    if (typeof agent !== 'function') throw new Error(`${path} must export a function as its default.`);
    return agent(entries);
  }
  // Whole lines in one small write, so that other writers to this file do not cut into them.
  for (let first = 0; first < entries.length; first += 100) {
    const lines = entries.slice(first, first + 100).map((entry) => `${JSON.stringify(entry)}\n`);
    await appendFile(path, lines.join(''));
  }
}

process.on('message', (entries: object[]) =>
  write(entries).then(
    () => process.send?.({}),
    (error) => process.send?.({ error: messageOf(error) }),
  ),
);
process.on('disconnect', () => process.exit());
// Ctrl-C is for the Doer, which hands over its last entries first.
process.on('SIGINT', () => {});
