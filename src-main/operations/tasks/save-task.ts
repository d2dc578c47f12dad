import { BelfryError } from '../../model/errors.ts';
import { renameNeeds } from '../../model/flows/need.ts';
import { inputError } from '../../model/parse.ts';
import type { Task } from '../../model/tasks/task.ts';
import { readReferrers } from '../../store/tasks/links.ts';
import { readTasksNamed } from '../../store/tasks/tasks.ts';
import type { OperationContext } from '../operation.ts';
import { saveChanges, type TaskToSave } from './save-changes.ts';
import { taskOf } from './task-view.ts';

/** Saves one task. If that renames it, the tasks that name it are saved with it. */
export async function saveTask(context: OperationContext, toSave: TaskToSave): Promise<void> {
  const { task, base } = toSave;
  const referrers =
    base && base.name !== task.name ? await referrersRenamed(context, base.name, task.name) : [];
  try {
    await saveChanges(context, { tasks: [toSave, ...referrers] });
  } catch (error) {
    if (!(error instanceof BelfryError) || error.problems.length === 0) throw error;
    throw inputError(error.problems.map(({ path, message }) => ({ path: path.slice(2), message })));
  }
}

async function referrersRenamed({ db }: OperationContext, from: string, to: string): Promise<TaskToSave[]> {
  const rows = await readTasksNamed(db, await readReferrers(db, from));
  return rows.map((row) => ({
    task: withReferenceRenamed(taskOf(row), from, to),
    base: { name: row.name, revision: row.revision },
  }));
}

function withReferenceRenamed(task: Task, from: string, to: string): Task {
  const job = structuredClone(task.job);
  const members = 'composite' in job ? job.composite : 'retry' in job ? job.retry : [];
  for (const member of members) if ('task' in member && member.task === from) member.task = to;
  return {
    ...task,
    job,
    after: task.after && renameNeeds(task.after, (name) => (name === from ? to : name)),
  };
}
