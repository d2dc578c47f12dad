import type { TaskDefinition } from '../../model/tasks/task.ts';
import type { Views } from '../catalog/types.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';
import { readTasksWithIds } from './tasks.ts';

export type Revision = { revision: number } & Pick<
  Views['revisionList'],
  'definition' | 'savedBy' | 'savedAt'
>;

/** Newest first. */
export function readTaskRevisions(
  db: Database,
  taskId: number,
  { before, limit }: { before: number; limit: number },
): Promise<Revision[]> {
  return read(db)
    .selectFrom('revisionList')
    .select(['number as revision', 'definition', 'savedBy', 'savedAt'])
    .where('taskId', '=', taskId)
    .where('number', '<', before)
    .orderBy('number', 'desc')
    .limit(limit)
    .execute();
}

export async function findDefinition(
  db: Database,
  taskId: number,
  revision: number,
): Promise<TaskDefinition | undefined> {
  const row = await read(db)
    .selectFrom('revisionList')
    .select('definition')
    .where('taskId', '=', taskId)
    .where('number', '=', revision)
    .executeTakeFirst();
  return row?.definition;
}

/** The present names of the tasks that had these names while a revision of a task was its newest. */
export async function readPresentNames(
  db: Database,
  { taskId, revision, names }: { taskId: number; revision: number; names: string[] },
): Promise<Map<string, string>> {
  if (names.length === 0) return new Map();
  const nextSave = read(db)
    .selectFrom('revisionList')
    .select((select) => select.fn.min('id').as('id'))
    .where('taskId', '=', taskId)
    .where('number', '>', revision);
  const holders = await read(db)
    .selectFrom('revisionList')
    .distinctOn('name')
    .select(['name', 'taskId'])
    .where((where) => where('name', '=', where.fn.any(where.val(names))))
    .where('id', '<', nextSave)
    .orderBy('name')
    .orderBy('id', 'desc')
    .$castTo<{ name: string; taskId: number }>()
    .execute();
  const rows = await readTasksWithIds(
    db,
    holders.map((holder) => holder.taskId),
  );
  const present = new Map(rows.map(({ id, name }) => [id, name]));
  return new Map(holders.map(({ name, taskId: id }) => [name, present.get(id) ?? name]));
}
