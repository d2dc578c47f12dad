// Never run. `npm run typecheck` fails if any of these mistakes compiles.
import { call, callForRows } from '../../src-main/store/call.ts';
import type { CatalogViews } from '../../src-main/store/catalog/generated.ts';
import type { CatalogResults, Narrowing, NarrowingRows } from '../../src-main/store/catalog/types.ts';
import type { Database } from '../../src-main/store/database.ts';
import { read } from '../../src-main/store/read.ts';

export async function makeMistakes(db: Database): Promise<void> {
  // @ts-expect-error: no such function
  await call(db, 'kill_runs', { run_id: 1 });
  // @ts-expect-error: no such argument
  await call(db, 'kill_run', { run_id: 1, force: true });
  // @ts-expect-error: it takes no argument
  await call(db, 'pulse', { force: true });
  // @ts-expect-error: an argument is missing
  await call(db, 'kill_run');
  // @ts-expect-error: the wrong type
  await call(db, 'kill_run', { run_id: '1' });
  // @ts-expect-error: JSON goes through json()
  await call(db, 'list_log', { filter: '{}' });
  // @ts-expect-error: it returns rows
  await call(db, 'read_secrets_to_reseal');
  // @ts-expect-error: the result may be null
  (await call(db, 'set_secret', { item: null })).length;
  // @ts-expect-error: no such column
  (await callForRows(db, 'read_secrets_to_reseal'))[0]?.value;
  // @ts-expect-error: a table is not for logins to read
  read(db).selectFrom('tasks');
  // @ts-expect-error: no such column
  read(db).selectFrom('taskList').select('group');
  // @ts-expect-error: no such status
  read(db).selectFrom('doerList').where('status', '=', 'asleep');
}

export type WrongRefinements = [
  // @ts-expect-error: no such function
  Narrowing<CatalogResults, { pulses: object }>,
  // @ts-expect-error: it returns a number
  Narrowing<CatalogResults, { request_run: string }>,
  // @ts-expect-error: no such view
  NarrowingRows<CatalogViews, { calendars: { version: number } }>,
  // @ts-expect-error: no such column
  NarrowingRows<CatalogViews, { calendar: { version: number; edition: number } }>,
  // @ts-expect-error: the column is a number
  NarrowingRows<CatalogViews, { calendar: { version: string } }>,
];
