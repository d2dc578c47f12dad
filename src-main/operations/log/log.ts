import * as z from 'zod';
import { nameSchema } from '../../model/name.ts';
import { logEntries } from '../../notify/log-entries.ts';
import { readLogPage } from '../../store/log/log.ts';
import { groupInput, instantInput, pageSizeInput } from '../inputs.ts';
import { operation } from '../operation.ts';

/** One page of the log, the last written first. Pass `next` back as `after` for the following one. */
export const list = operation(
  z.strictObject({
    task: nameSchema.optional(),
    group: groupInput.optional(),
    /** Only what did not go well. */
    troubleOnly: z.boolean().optional(),
    /** Whether to include Belfry's own tasks. */
    system: z.boolean().optional(),
    since: instantInput.optional(),
    until: instantInput.optional(),
    after: z.tuple([z.int(), z.int()]).optional(),
    limit: pageSizeInput,
  }),
  async ({ db }, { after, ...filter }) => {
    const rows = logEntries(await readLogPage(db, { ...filter, before: after }));
    return { rows, next: rows.length === filter.limit ? rows.at(-1)?.key : undefined };
  },
);
