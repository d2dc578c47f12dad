// `npm run catalog`: migrates a database in memory, and writes the files that describe it.
import { writeFileSync } from 'node:fs';
import { PGlite, type Transaction as PGliteTransaction } from '@electric-sql/pglite';
import { migrate } from '../src-main/store/database/migrate.ts';
import type { Database, Transaction } from '../src-main/store/database.ts';
import { packageFile } from '../src-main/store/package-files.ts';
import { describeCatalog } from './catalog/describe-catalog.ts';

function statementsOn(session: Pick<PGliteTransaction, 'query' | 'exec'>): Transaction {
  return {
    query: async <Row>(text: string, values: readonly unknown[] = []) =>
      (await session.query<Row>(text, [...values])).rows,
    script: async (text) => void (await session.exec(text)),
  };
}

const pglite = new PGlite();
const db: Database = {
  ...statementsOn(pglite),
  kind: 'embedded',
  label: 'a database in memory',
  link: 'local',
  transaction: (work) => pglite.transaction((session) => work(statementsOn(session))),
  listen: () => () => {},
  close: () => pglite.close(),
};

try {
  await migrate(db);
  for (const [file, text] of Object.entries(await describeCatalog(db))) {
    writeFileSync(packageFile(file), text);
    console.log(`Wrote ${file}`);
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  await db.close();
}
