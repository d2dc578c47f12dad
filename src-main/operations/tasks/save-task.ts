import { isDeepStrictEqual } from 'node:util';
import { BelfryError } from '../../model/errors.ts';
import {
  inheritFromFlow,
  isFlow,
  shortStepName,
  stepName,
  stepProblems,
  withoutInherited,
} from '../../model/flows/flow.ts';
import { nameSchema } from '../../model/name.ts';
import { checkInput, inputError } from '../../model/parse.ts';
import { renameReferences } from '../../model/tasks/references.ts';
import type { Task } from '../../model/tasks/task.ts';
import type { Database } from '../../store/database.ts';
import { readReferrers } from '../../store/tasks/links.ts';
import { readSteps } from '../../store/tasks/steps.ts';
import { readTasksNamed, type TaskRow } from '../../store/tasks/tasks.ts';
import type { OperationContext } from '../operation.ts';
import { saveChanges, type TaskToSave } from './save-changes.ts';
import { taskOf } from './task-view.ts';

/**
 * Saves one task, with what follows from it: a flow's steps take its new name and what they inherit, and the
 * tasks that name a renamed one take its new name.
 */
export async function saveTask(context: OperationContext, { task, base }: TaskToSave): Promise<void> {
  const { db } = context;
  const [row] = base ? await readTasksNamed(db, [base.name]) : [];
  const saves = [
    { task: await placedInFlow(db, task), base },
    ...(row ? await stepsToSave(db, row, task) : []),
  ];
  const newNames = new Map(
    saves.flatMap((save) =>
      save.base && save.base.name !== save.task.name ? [[save.base.name, save.task.name]] : [],
    ),
  );
  const saved = new Set(saves.map((save) => save.base?.name));
  const referrers = (await readReferrers(db, [...newNames.keys()])).filter((name) => !saved.has(name));
  const tasks = [
    ...saves,
    ...(await readTasksNamed(db, referrers)).map((other) => ({ task: taskOf(other), base: other })),
  ];
  try {
    await saveChanges(context, {
      tasks: tasks.map((save) => ({
        ...save,
        task: renameReferences(save.task, (name) => newNames.get(name) ?? name),
      })),
    });
  } catch (error) {
    if (!(error instanceof BelfryError) || error.problems.length === 0) throw error;
    throw inputError(error.problems.map((problem) => ({ ...problem, path: problem.path.slice(2) })));
  }
}

/** A step, with what it inherits. Any other task is as it was. */
async function placedInFlow(db: Database, task: Task): Promise<Task> {
  if (task.flow === undefined) return task;
  const [flow] = await readTasksNamed(db, [task.flow]);
  if (!flow || !isFlow(flow.definition)) {
    throw inputError([{ path: ['flow'], message: `There is no flow named "${task.flow}".` }]);
  }
  const step = inheritFromFlow(task, taskOf(flow));
  const problems = stepProblems(step, flow.definition);
  if (problems.length > 0) throw inputError(problems);
  return step;
}

/** The steps that change when the task in `row` becomes `flow`. */
async function stepsToSave(db: Database, row: TaskRow, flow: Task): Promise<TaskToSave[]> {
  const steps = isFlow(flow) ? await readSteps(db, [row]) : [];
  const flowBefore = taskOf(row);
  return steps.flatMap((base) => {
    const before = taskOf(base);
    const name = stepName(flow.name, shortStepName(row.name, base.name) ?? base.name);
    const checked = checkInput(nameSchema, name);
    if (!checked.ok) {
      throw inputError(
        checked.problems.map(({ message }) => ({ path: ['name'], message: `For "${name}": ${message}` })),
      );
    }
    const task = inheritFromFlow({ ...withoutInherited(before, flowBefore), name, flow: flow.name }, flow);
    return isDeepStrictEqual(task, before) ? [] : [{ task, base }];
  });
}
