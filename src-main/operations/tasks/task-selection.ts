import * as z from 'zod';
import { counted } from '../../model/counted.ts';
import { BelfryError } from '../../model/errors.ts';
import { nameSchema } from '../../model/name.ts';
import type { Database } from '../../store/database.ts';
import type { TaskRow } from '../../store/tasks/tasks.ts';
import { noSuchTask, readAllTasks, readTasksNamed, readTasksWithIds } from '../../store/tasks/tasks.ts';
import { groupInput, idInput } from '../inputs.ts';

/** Tasks by name, or a whole group. With `dryRun`, the operation only says what it would do. */
export const selectionInput = z.strictObject({
  names: z.array(nameSchema).optional(),
  /** A dry run's `ids`, which reach no task that has taken a name or joined the group since. */
  ids: z.array(idInput).min(1).optional(),
  group: groupInput.optional(),
  dryRun: z.boolean().optional(),
});

export async function selectTasks(
  db: Database,
  { names = [], ids, group }: z.output<typeof selectionInput>,
): Promise<TaskRow[]> {
  if ([names.length > 0, ids, group !== undefined].filter(Boolean).length !== 1)
    throw new BelfryError('input', 'Give either task names or a group.');
  if (ids) {
    const rows = await readTasksWithIds(db, [...new Set(ids)]);
    const gone = new Set(ids).size - rows.length;
    if (gone === 0) return rows;
    const what = counted(gone, 'task that was listed has', 'tasks that were listed have');
    throw new BelfryError('conflict', `${what} been deleted since. Nothing was changed.`);
  }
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

export function idsOf(rows: TaskRow[], names: string[]): number[] {
  const ids = new Map(rows.map(({ name, id }) => [name, id]));
  return names.flatMap((name) => ids.get(name) ?? []);
}
