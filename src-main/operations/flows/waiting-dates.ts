import { BelfryError } from '../../model/errors.ts';
import type { Database } from '../../store/database.ts';
import { markStep, readSuspendedSteps } from '../../store/flows/marks.ts';

export interface WaitingDates {
  task: string;
  dates: string[];
}

/**
 * Before tasks are activated, settles which of the dates that wait for them are to run, and skips the others.
 * With no choice it asks, unless no task has more than one. Gives the dates that were waiting.
 */
export async function chooseWaitingDates(
  db: Database,
  tasks: string[],
  { dates, dryRun }: { dates?: 'all' | string[]; dryRun?: boolean },
): Promise<WaitingDates[]> {
  const steps = tasks.length > 0 ? await readSuspendedSteps(db, tasks) : [];
  const byTask = new Map<string, Set<string>>();
  for (const { task, businessDate } of steps)
    byTask.set(task, (byTask.get(task) ?? new Set()).add(businessDate));
  const waiting = [...byTask].map(([task, each]) => ({ task, dates: [...each] }));
  const stranger =
    Array.isArray(dates) && dates.find((date) => !steps.some(({ businessDate }) => businessDate === date));
  if (stranger) throw new BelfryError('input', `No step waits for ${stranger}.`);
  if (dryRun || dates === 'all') return waiting;

  const several = waiting.filter((each) => each.dates.length > 1);
  if (!dates && several.length > 0) {
    const lines = several.map((each) => `These dates wait for "${each.task}": ${each.dates.join(', ')}.`);
    throw new BelfryError(
      'question',
      `${lines.join('\n')}\nChoose which are to run. For the others it is skipped, and what comes after it goes on.`,
    );
  }
  for (const { task, businessDate, plannedAt } of steps) {
    if (!dates || dates.includes(businessDate)) continue;
    await markStep(db, {
      task,
      date: businessDate,
      at: plannedAt,
      action: 'skip',
      reason: 'Not chosen when the task was activated',
    });
  }
  return waiting;
}
