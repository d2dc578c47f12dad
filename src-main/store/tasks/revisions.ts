import type { TaskDefinition } from '../../model/tasks/task.ts';
import type { Views } from '../catalog/types.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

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
