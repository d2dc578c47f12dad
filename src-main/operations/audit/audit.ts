import * as z from 'zod';
import { BelfryError } from '../../model/errors.ts';
import { type AuditKey, readAuditActions, readAuditPage } from '../../store/audit/audit.ts';
import { groupInput, idInput, instantInput, nothing, pageSizeInput } from '../inputs.ts';
import { operation } from '../operation.ts';
import { auditCsv } from './audit-csv.ts';

export type { AuditKey, AuditRecord } from '../../store/audit/audit.ts';

const LARGEST_FILE_CHARACTERS = 50_000_000;
const PAGE_SIZE = 1000;

const textInput = z.string().trim().normalize().max(2000);
const filterInput = z.strictObject({
  login: textInput.optional(),
  /** One, such as `task.edit`, or a kind, such as `task`. */
  action: textInput.toLowerCase().optional(),
  group: groupInput.optional(),
  /** A whole name. A task is followed through renames, and past its deletion. */
  subject: textInput.optional(),
  since: instantInput.optional(),
  until: instantInput.optional(),
});

/** One page of the trail, newest first. Pass `next` back as `after` for the following one. */
export const list = operation(
  filterInput.extend({
    /** False leaves out `before` and `after`, which can be large. */
    details: z.boolean().default(true),
    after: z.tuple([instantInput, idInput]).optional(),
    limit: pageSizeInput,
  }),
  ({ db }, { after, ...request }) => readAuditPage(db, { ...request, before: after }),
);

/** The actions to filter by: each kind, such as `task`, and then those of that kind. */
export const actions = operation(nothing, async ({ db }) => {
  const found = await readAuditActions(db);
  return [...new Set(found.flatMap((action) => [action.replace(/\..*/, ''), action]))];
});

export const get = operation(z.strictObject({ id: idInput }), async ({ db }, { id }) => {
  const [record] = (await readAuditPage(db, { id, details: true, limit: 1 })).rows;
  if (!record) throw new BelfryError('not-found', `There is no audit record ${id}.`);
  return record;
});

/** The newest records that match, as a file of up to about 50 MB. `complete` is false if there are more. */
export const file = operation(
  filterInput.extend({ format: z.enum(['csv', 'json']) }),
  async ({ db, progress }, { format, ...filter }) => {
    let text = '';
    let rows = 0;
    let before: AuditKey | undefined;
    do {
      const page = await readAuditPage(db, { ...filter, details: true, before, limit: PAGE_SIZE });
      if (format === 'csv') text += auditCsv(page.rows, { first: !before });
      else
        text += page.rows
          .map((record, index) => `${rows + index > 0 ? ',' : ''}\n${JSON.stringify(record)}`)
          .join('');
      rows += page.rows.length;
      before = page.next;
      progress({ label: 'Reading the audit trail', done: rows });
    } while (before && text.length < LARGEST_FILE_CHARACTERS);
    return { text: format === 'csv' ? text : `[${text}\n]\n`, rows, complete: !before };
  },
);
