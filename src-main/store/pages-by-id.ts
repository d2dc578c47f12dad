import { callForRows, json } from './call.ts';
import type { Rows } from './catalog/types.ts';
import type { Queryable } from './database.ts';

export interface PageById<Row> {
  rows: Row[];
  next?: number;
}

/** One page from a function that lists JSON rows, highest id first. */
export async function readPageById<Name extends 'list_alarms' | 'list_deliveries'>(
  db: Queryable,
  name: Name,
  { after, ...filter }: { after?: number; limit: number },
): Promise<PageById<Rows[Name]['item']>> {
  const found = await callForRows<'list_alarms' | 'list_deliveries'>(db, name, {
    filter: json({ ...filter, before: after }),
  });
  const rows = found.map(({ item }) => item);
  return { rows, next: rows.length === filter.limit ? rows.at(-1)?.id : undefined };
}
