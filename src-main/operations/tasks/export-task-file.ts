import { BelfryError } from '../../model/errors.ts';
import { isFlow } from '../../model/flows/flow.ts';
import { parentsFirst } from '../../model/flows/parents-first.ts';
import { foldFlow } from '../../model/flows/written-flow.ts';
import { holidaySetSchema, withoutSnapshot } from '../../model/holidays/holiday-set.ts';
import { settingsSchema } from '../../model/settings/settings.ts';
import { needsOwnZone, withZone, withZoneIfNeeded } from '../../model/tasks/effective-zone.ts';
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
  const rows: ExportedRow[] = [];
  for await (const page of readAllTasks(db, { group })) {
    rows.push(...page.map((row) => ({ name: row.name, task: taskOf(row), zone: row.timezone })));
    progress({ label: 'Reading tasks', done: rows.length });
  }
  const flowsAndTasks = foldFlows(rows.sort(byName));
  if (group !== undefined) {
    if (rows.length === 0) throw new BelfryError('not-found', `There is no group named "${group}".`);
    return flowsAndTasks;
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
    ...flowsAndTasks,
  };
}

interface ExportedRow {
  name: string;
  task: Task;
  zone: string;
}

function foldFlows(rows: readonly ExportedRow[]): Pick<TaskFile, 'flows' | 'tasks'> {
  const flowRows = rows.filter(({ task }) => isFlow(task));
  const stepsOf = new Map<string | undefined, Task[]>(flowRows.map(({ name }) => [name, []]));
  const tasks: Task[] = [];
  for (const { task, zone } of rows) {
    if (stepsOf.has(task.flow)) stepsOf.get(task.flow)?.push(task);
    else if (!isFlow(task)) tasks.push(withZoneIfNeeded(task, zone));
  }
  const flows = flowRows.map(({ name, task, zone }) => {
    const steps = inOrderOfRunning(stepsOf.get(name) ?? []);
    // Steps inherit their zone, so the flow gives it for them.
    const givesZone = !task.schedule && [task, ...steps].some(needsOwnZone);
    return foldFlow(givesZone ? withZone(task, zone) : task, steps);
  });
  return { ...(flows.length > 0 && { flows }), tasks };
}

function inOrderOfRunning(steps: Task[]): Task[] {
  return parentsFirst(steps, new Map(steps.map((step) => [step.name, step])));
}

function byName({ name: one = '' }: { name?: string }, { name: other = '' }: { name?: string }): number {
  return one < other ? -1 : Number(one > other);
}
