import type { Queryable } from './database.ts';

/** One page from a function that lists JSON rows, highest id first. */
export async function readPageById<Row extends { id: number }>(
  db: Queryable,
  routine: 'list_alarms' | 'list_deliveries',
  { after, ...filter }: { after?: number; limit: number },
): Promise<{ rows: Row[]; next?: number }> {
  const found = await db.query<{ item: Row }>(`select item from belfry.${routine}($1::jsonb) item`, [
    JSON.stringify({ ...filter, before: after }),
  ]);
  const rows = found.map(({ item }) => item);
  return { rows, next: rows.length === filter.limit ? rows.at(-1)?.id : undefined };
}
