import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBackup, writeBackup } from '../../src-main/store/database/backup/backup-file.ts';
import { tempFolder } from '../support/scratch.ts';

async function backupOf(count, text) {
  async function* parts() {
    yield { kind: 'header', format: 1, madeAt: '', rows: count };
    yield { kind: 'table', name: 'notes', columns: ['text'] };
    for (let row = 0; row < count; row++) yield { kind: 'rows', rows: [[text]] };
    yield { kind: 'sequences', values: {} };
  }
  const path = join(tempFolder(), 'notes.backup');
  await writeBackup(path, parts());
  return path;
}

test('long rows with every kind of line break come back as they were', async () => {
  const text = 'für\n\r\u2028\u2029🔥'.repeat(20_000);
  const rows = [];
  for await (const part of readBackup(await backupOf(3, text)))
    if (part.kind === 'rows') rows.push(...part.rows);
  expect(rows).toEqual([[text], [text], [text]]);
});

test('a backup is read no faster than it is used', async () => {
  const path = await backupOf(200, 'x'.repeat(1_000_000));
  const waiting = readBackup(path);
  await waiting.next();
  const before = process.memoryUsage().heapUsed;
  // In the time that another reader takes to finish, one that ran ahead would have taken in the whole file.
  for await (const _part of readBackup(path));
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(120e6);
  await waiting.return(undefined);
});
