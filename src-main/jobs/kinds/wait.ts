import type { SingleJobs } from '../../model/jobs/job.ts';
import { durationMs } from '../../model/time/duration.ts';
import type { JobContext } from '../job-context.ts';
import type { Outcome } from '../job-runner-types.ts';
import { afterDelay } from '../long-timer.ts';

export async function run(job: SingleJobs['wait'], context: JobContext): Promise<Outcome> {
  context.entered();
  const ms = durationMs(job.wait);
  if (ms > 0) await pause(ms, context);
  return { status: context.stopping ? 'killed' : 'done' };
}

/** Waits that long, or until the run is killed. */
export function pause(ms: number, context: JobContext): Promise<void> {
  return new Promise((resolve) => {
    const cancel = afterDelay(ms, () => {
      withdraw();
      resolve();
    });
    const withdraw = context.onStop(() => {
      cancel();
      resolve();
    });
  });
}
