import type { Database, Transaction } from '../../database.ts';
import { storedFormat, wrongFormat } from '../schema-format.ts';
import { beginAsOwner, listTables, quoted, type Table } from './catalog.ts';

/** A database's contents come as a header, then each table with its rows, then the sequences. */
export type Part =
  | { kind: 'header'; format: number; madeAt: string; rows: number }
  | { kind: 'table'; name: string; columns: string[] }
  /** Each value is PostgreSQL's own text for it, so nothing is rounded. */
  | { kind: 'rows'; rows: (string | null)[][] }
  | { kind: 'sequences'; values: Record<string, string> };

export type OnRows = (done: number, total: number) => void;

const BATCH_CHARACTERS = 1_000_000;
const MOST_ROWS = 2000;

/** Hands `consume` everything in the database as of one instant, a little at a time. */
export async function dump<Result>(
  db: Database,
  consume: (parts: AsyncIterable<Part>) => Promise<Result>,
): Promise<Result> {
  if (db.withSnapshot) return db.withSnapshot((copy) => dump(copy, consume));
  const format = await storedFormat(db);
  if (format === 0) throw wrongFormat(format);
  return db.transaction(async (transaction) => {
    await transaction.script('set transaction isolation level repeatable read, read only');
    await beginAsOwner(transaction);
    return consume(partsOf(transaction, format));
  });
}

/** Passes parts on, and reports how many rows have gone by. */
export async function* counting(parts: AsyncIterable<Part>, onRows: OnRows): AsyncGenerator<Part> {
  let done = 0;
  let total = 0;
  for await (const part of parts) {
    yield part;
    if (part.kind === 'header') total = part.rows;
    if (part.kind !== 'rows') continue;
    done += part.rows.length;
    onRows(done, total);
  }
}

async function* partsOf(transaction: Transaction, format: number): AsyncGenerator<Part> {
  const tables = await listTables(transaction);
  const counts = tables.map(({ name }) => `(select count(*) from ${quoted(name)})`).join(' + ');
  const [whole] = await transaction.query<{ madeAt: string; rows: number }>(
    `select now() as "madeAt", ${counts} as rows`,
  );
  if (whole) yield { kind: 'header', format, ...whole };
  for (const table of tables) yield* tableParts(transaction, table);
  const sequences = await transaction.query<{ name: string; value: string }>(
    `select sequencename as name, last_value::text as value from pg_sequences
     where schemaname = 'belfry' and last_value is not null`,
  );
  yield { kind: 'sequences', values: Object.fromEntries(sequences.map(({ name, value }) => [name, value])) };
}

async function* tableParts(transaction: Transaction, table: Table): AsyncGenerator<Part> {
  const columns = table.columns.map(({ name }) => name);
  yield { kind: 'table', name: table.name, columns };
  const texts = columns.map((name) => `${quoted(name)}::text`).join(', ');
  await transaction.script(
    `declare dumped no scroll cursor for select to_json(array[${texts}])::text as line from ${quoted(table.name)}`,
  );
  // Rows range from a few bytes to long stretches of output, so each batch is sized by the one before.
  for (let count = 16; ; ) {
    const batch = await transaction.query<{ line: string }>(`fetch ${count} from dumped`);
    if (batch.length > 0) yield { kind: 'rows', rows: batch.map(({ line }) => JSON.parse(line)) };
    if (batch.length < count) break;
    const characters = batch.reduce((sum, { line }) => sum + line.length, 0);
    count = Math.min(count * 2, MOST_ROWS, Math.ceil((count * BATCH_CHARACTERS) / characters));
  }
  await transaction.script('close dumped');
}
