import { BelfryError } from '../../model/errors.ts';
import { holidaySetSchema, withoutSnapshot } from '../../model/holidays/holiday-set.ts';
import { settingsSchema } from '../../model/settings/settings.ts';
import type { Task } from '../../model/tasks/task.ts';
import type { TaskFile } from '../../model/tasks/task-file.ts';
import { readCalendar } from '../../store/holidays/calendar.ts';
import { readSettings } from '../../store/settings/settings.ts';
import { readAllTasks } from '../../store/tasks/tasks.ts';
import type { OperationContext } from '../operation.ts';
import { taskOf } from './task-view.ts';

/** Sorted here, so that the order does not depend on a server's locale. Parsing puts keys in the file's order. */
export async function exportTaskFile(
  { db, progress }: OperationContext,
  group: string | undefined,
): Promise<TaskFile> {
  const tasks: Task[] = [];
  for await (const page of readAllTasks(db, { group })) {
    tasks.push(...page.map(taskOf));
    progress({ label: 'Reading tasks', done: tasks.length });
  }
  tasks.sort(byName);
  if (group !== undefined) {
    if (tasks.length === 0) throw new BelfryError('not-found', `There is no group named "${group}".`);
    return { tasks };
  }

  const [settings, { calendars }] = await Promise.all([readSettings(db), readCalendar(db)]);
  const holidaySets = calendars.sets
    .map(withoutSnapshot)
    .filter((set) => Object.keys(set).length > 0)
    .map((set) => holidaySetSchema.safeParse(set).data ?? set)
    .sort(byName);
  return {
    ...(Object.keys(settings).length > 0 && {
      settings: settingsSchema.safeParse(settings).data ?? settings,
    }),
    ...(holidaySets.length > 0 && { holidaySets }),
    tasks,
  };
}

function byName({ name: one = '' }: { name?: string }, { name: other = '' }: { name?: string }): number {
  return one < other ? -1 : Number(one > other);
}
