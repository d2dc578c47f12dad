import { operation } from '../operation.ts';
import { runsCsv } from './run-csv.ts';
import { list } from './runs.ts';

const MOST_ROWS = 200_000;
const PAGE_SIZE = 5000;

/** The newest 200,000 runs that match, as a CSV file. `complete` is false if there are more. */
export const csv = operation(list.input.omit({ after: true, limit: true }), async (context, filter) => {
  let text = '';
  let rows = 0;
  let after: [string, number] | undefined;
  do {
    const page = await list.run(context, { ...filter, after, limit: PAGE_SIZE });
    text += runsCsv(page.rows, { first: !after });
    rows += page.rows.length;
    after = page.next;
    context.progress({ label: 'Reading runs', done: rows });
  } while (after && rows < MOST_ROWS);
  return { text, rows, complete: !after };
});
