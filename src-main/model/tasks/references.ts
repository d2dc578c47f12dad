import { needsOf, renameNeeds } from '../flows/need.ts';
import { type Member, membersOf } from '../jobs/job.ts';
import type { Task } from './task.ts';

/** The tasks that a task's needs and members name. */
export function referencesOf(task: Task): string[] {
  return [...needsOf(task), ...membersOf(task.job)].flatMap((each) => ('task' in each ? each.task : []));
}

/** The same task, with each task that its needs and members name replaced by what `rename` gives for it. */
export function renameReferences(task: Task, rename: (name: string) => string): Task {
  const renamed = (members: Member[]): Member[] =>
    members.map((member) => ('task' in member ? { task: rename(member.task) } : member));
  const { job, after } = task;
  return {
    ...task,
    ...('composite' in job && { job: { composite: renamed(job.composite) } }),
    ...('retry' in job && { job: { retry: renamed(job.retry) } }),
    ...(after && { after: renameNeeds(after, rename) }),
  };
}
