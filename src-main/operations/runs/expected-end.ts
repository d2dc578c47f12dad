import { isLive, type Run } from '../../model/runs/run.ts';
import type { Database } from '../../store/database.ts';
import { type RecentRun, readRecentRuns } from '../../store/tasks/tasks.ts';

export type TimedRun = Run & {
  /** When a running job should end, judged by its progress, or else by its task's past runs. */
  expectedEndAt: string | null;
};

const PAST_RUNS_WEIGHED = 15;

export async function withExpectedEnds(db: Database, runs: Run[]): Promise<TimedRun[]> {
  const running = new Set(runs.filter(isRunning).map((run) => run.taskId));
  const past = running.size > 0 ? await readRecentRuns(db, [...running], PAST_RUNS_WEIGHED) : undefined;
  return runs.map((run) => {
    const end = isRunning(run) ? expectedEnd(run, past?.get(run.taskId) ?? []) : undefined;
    const date = new Date(end ?? Number.NaN);
    return { ...run, expectedEndAt: Number.isNaN(date.getTime()) ? null : date.toISOString() };
  });
}

function isRunning(run: Run): boolean {
  return isLive(run.status) && run.attemptStartedAt !== null;
}

function expectedEnd(run: Run, past: RecentRun[]): number | undefined {
  const started = Date.parse(run.attemptStartedAt ?? '');
  const progress = run.report?.progress;
  if (progress?.total && progress.done > 0) {
    return started + (Date.parse(progress.at) - started) * Math.max(1, progress.total / progress.done);
  }
  const durations = past
    .flatMap(({ status, startedAt, endedAt }) =>
      status === 'done' && startedAt && endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : [],
    )
    .sort((one, other) => one - other);
  const median = durations[Math.floor(durations.length / 2)];
  return median === undefined ? undefined : started + median;
}
