import * as z from 'zod';
import { BelfryError } from '../../model/errors.ts';
import { nameSchema } from '../../model/name.ts';
import type { Database } from '../../store/database.ts';
import type { TaskRow } from '../../store/tasks/tasks.ts';
import { noSuchTask, readAllTasks, readTasksNamed } from '../../store/tasks/tasks.ts';
import { groupInput } from '../inputs.ts';

/** Tasks by name, or a whole group. With `dryRun`, the operation only says what it would do. */
export const selectionInput = z.strictObject({
  names: z.array(nameSchema).optional(),
  group: groupInput.optional(),
  dryRun: z.boolean().optional(),
});

export async function selectTasks(
  db: Database,
  { names = [], group }: z.output<typeof selectionInput>,
): Promise<TaskRow[]> {
  if (names.length > 0 === (group !== undefined))
    throw new BelfryError('input', 'Give either task names or a group.');
  if (group === undefined) {
    const rows = await readTasksNamed(db, [...new Set(names)]);
    const found = new Set(rows.map((row) => row.name));
    const unknown = names.find((name) => !found.has(name));
    if (unknown === undefined) return rows;
    const { kind, message } = noSuchTask(unknown);
    throw new BelfryError(kind, names.length > 1 ? `${message} None of the tasks was changed.` : message);
  }
  const rows: TaskRow[] = [];
  for await (const page of readAllTasks(db, { group })) rows.push(...page);
  if (rows.length === 0) throw new BelfryError('not-found', `There is no group named "${group}".`);
  return rows;
}
