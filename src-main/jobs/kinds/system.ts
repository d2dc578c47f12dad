import type { SingleJobs } from '../../model/jobs/job.ts';
import type { JobContext } from '../job-context.ts';
import type { Outcome } from '../job-runner-types.ts';

export async function run({ system }: SingleJobs['system'], context: JobContext): Promise<Outcome> {
  context.entered();
  const lines = context.services.host.systemWork?.(system);
  if (!lines) throw new Error('Only a Doer can run a system task.');
  for await (const line of lines) {
    if (context.stopping) return { status: 'killed' };
    if (line) context.say(line);
  }
  return { status: 'done' };
}
