import { type Imported, withNotes } from '../../importers/imported.ts';
import { nameImportedTasks } from '../../importers/name-imported-tasks.ts';
import { readCalendar } from '../../store/holidays/calendar.ts';
import type { TaskRow } from '../../store/tasks/tasks.ts';
import { readAllTasks } from '../../store/tasks/tasks.ts';
import type { OperationContext } from '../operation.ts';
import { type FileReport, taskChange } from './file-report.ts';
import { warningNote } from './file-warnings.ts';
import { secondGroupWarnings } from './group-spelling.ts';
import { doerWarnings } from './run-warnings.ts';
import { saveChanges } from './save-changes.ts';
import { taskOf } from './task-view.ts';

interface ImportRequest {
  activate: boolean;
  dryRun: boolean;
  previewed?: string;
  nextRuns: number;
}

/** Creates the imported tasks that the database lacks, and changes no other. */
export async function saveImport(
  context: OperationContext,
  imported: Imported,
  request: ImportRequest,
): Promise<FileReport> {
  const existing = new Map<string, TaskRow>();
  for await (const page of readAllTasks(context.db, { system: true })) {
    for (const row of page) existing.set(row.name, row);
  }
  const definitions = [...existing.values()].map(({ definition }) => definition);
  const named = nameImportedTasks(imported.tasks, definitions).map((item) => ({
    ...item,
    task: { ...withNotes(item), suspended: item.task.suspended || !request.activate },
  }));
  const added = named.filter(({ isPresent }) => !isPresent).map(({ task }) => task);
  const warnings = [
    ...(await secondGroupWarnings(context.db, added)),
    ...(await doerWarnings(
      context.db,
      added.filter(({ suspended }) => !suspended),
    )),
  ];
  const tasks = added.map((task) => ({ task, base: null }));
  const { dryRun, previewed } = request;
  const { fingerprint } = await saveChanges(context, { tasks, dryRun, previewed });

  const moment = await readCalendar(context.db);
  const changes = named.map(({ task, where }) => {
    const row = existing.get(task.name);
    const difference = {
      name: task.name,
      action: row ? 'unchanged' : 'create',
      after: row ? taskOf(row) : task,
    } as const;
    return { ...taskChange(difference, request.nextRuns, moment), where };
  });
  return { changes, notes: [...imported.notes, ...warnings.map(warningNote)], fingerprint };
}
