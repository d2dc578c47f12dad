import { isDeepStrictEqual } from 'node:util';
import type { Problem } from '../../model/errors.ts';
import { isFlow } from '../../model/flows/flow.ts';
import { whyExitCodeIsImpossible } from '../../model/flows/impossible-exit-code.ts';
import { needsOf } from '../../model/flows/need.ts';
import { type Job, memberTasksOf } from '../../model/jobs/job.ts';
import type { Task } from '../../model/tasks/task.ts';
import type { Database } from '../../store/database.ts';
import { readReferrers } from '../../store/tasks/links.ts';
import { readSteps } from '../../store/tasks/steps.ts';
import { readTasksNamed, type TaskRow } from '../../store/tasks/tasks.ts';
import { validTasksOf } from './task-view.ts';

interface Save {
  task: Task;
  row: TaskRow | undefined;
}

/**
 * The needs, members and steps that the job of the task they name cannot serve, whichever of the two is being saved.
 * Paths begin `['tasks', index]`. Unknown names and circles are for the database to find.
 */
export async function referenceProblems(
  db: Database,
  saves: readonly Save[],
  deleted: readonly string[],
): Promise<Problem[]> {
  const indexOf = new Map(saves.map(({ task }, index) => [task.name, index]));
  const replaced = new Set([...deleted, ...saves.map(({ task, row }) => row?.name ?? task.name)]);
  const newJobs = saves.flatMap(({ task, row }) =>
    row && !isDeepStrictEqual(task.job, row.definition.job) ? [row.name] : [],
  );
  const named = saves.flatMap(({ task }) => [
    ...needsOf(task).flatMap((need) => (need.exitCode ? [need.task] : [])),
    ...memberTasksOf(task.job),
  ]);
  const wanted = new Set([...named, ...(await readReferrers(db, newJobs))]);
  const others = validTasksOf(
    await readTasksNamed(
      db,
      [...wanted].filter((name) => !replaced.has(name) && !indexOf.has(name)),
    ),
  );
  const jobs = new Map([...others, ...saves.map(({ task }) => task)].map(({ name, job }) => [name, job]));

  return [
    ...(await strandedStepProblems(db, saves, replaced)),
    ...saves.flatMap(({ task }, index) =>
      faultsOf(task, jobs).map(({ path, message }) => ({ path: ['tasks', index, ...path], message })),
    ),
    ...others.flatMap((referrer) =>
      faultsOf(referrer, jobs).flatMap(({ named, message }) => {
        const index = indexOf.get(named);
        if (index === undefined) return [];
        return [
          { path: ['tasks', index, 'job'], message: `"${referrer.name}" relies on this job. ${message}` },
        ];
      }),
    ),
  ];
}

/** A flow cannot become an ordinary task while it has steps. */
async function strandedStepProblems(
  db: Database,
  saves: readonly Save[],
  replaced: ReadonlySet<string>,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [index, { task, row }] of saves.entries()) {
    if (!row || isFlow(task) || !isFlow(row.definition)) continue;
    if ((await readSteps(db, [row])).every(({ name }) => replaced.has(name))) continue;
    const message = `"${row.name}" is a flow with steps, so it cannot have a job. Delete it first, or choose another name.`;
    problems.push({ path: ['tasks', index, 'job'], message });
  }
  return problems;
}

function faultsOf(task: Task, jobs: ReadonlyMap<string, Job>): (Problem & { named: string })[] {
  const needs = needsOf(task).flatMap((need, index) => {
    const job = jobs.get(need.task);
    const message = job && whyExitCodeIsImpossible(need, job);
    return message ? [{ named: need.task, path: ['after', index, 'exitCode'], message }] : [];
  });
  const members = memberTasksOf(task.job).flatMap((named) => {
    const job = jobs.get(named);
    const message = `"${named}" is a flow, so it has no job to lend to a member. Use "after".`;
    return job && isFlow({ job }) ? [{ named, path: ['job'], message }] : [];
  });
  return [...needs, ...members];
}
