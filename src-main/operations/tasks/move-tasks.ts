import { counted } from '../../model/counted.ts';
import { BelfryError } from '../../model/errors.ts';
import type { TaskWarning } from '../../model/tasks/task-warning.ts';
import type { TaskRow } from '../../store/tasks/tasks.ts';
import type { OperationContext } from '../operation.ts';
import { secondGroupWarnings } from './group-spelling.ts';
import { readTiedTasks } from './group-ties.ts';
import { saveChanges } from './save-changes.ts';
import { taskOf, validTasksOf } from './task-view.ts';

export interface Moved {
  /** Every task that changes group, by name and by id. */
  moved: string[];
  ids: number[];
  /** Those of them that were not chosen. */
  tied: string[];
  warnings: TaskWarning[];
}

export async function moveTasks(
  context: OperationContext,
  chosen: TaskRow[],
  { to, yes, dryRun }: { to: string; yes?: boolean; dryRun?: boolean },
): Promise<Moved> {
  const leaving = chosen.filter(({ groupName }) => groupName !== to);
  const tied = await readTiedTasks(
    context.db,
    leaving.map(({ name }) => name),
  );
  const rows = [...leaving, ...tied];
  const broken = rows.find((row) => validTasksOf([row]).length === 0);
  if (broken)
    throw new BelfryError('refused', `"${broken.name}" cannot be moved until it is mended and saved.`);
  if (tied.length > 0 && !yes && !dryRun) {
    const others = counted(tied.length, 'task');
    throw new BelfryError(
      'question',
      `This also moves ${others} that must stay with these, such as "${tied[0]?.name}".`,
    );
  }
  const tasks = rows.map((base) => ({ task: { ...taskOf(base), group: to || undefined }, base }));
  const warnings = await secondGroupWarnings(
    context.db,
    tasks.map(({ task }) => task),
  );
  await saveChanges(context, { tasks, dryRun }).catch((error: unknown) => {
    const [problem] = error instanceof BelfryError ? error.problems : [];
    const name = rows[Number(problem?.path[1])]?.name;
    throw name ? new BelfryError('input', `"${name}" cannot be moved. ${problem?.message}`) : error;
  });
  return {
    moved: rows.map(({ name }) => name),
    ids: rows.map(({ id }) => id),
    tied: tied.map(({ name }) => name),
    warnings,
  };
}
