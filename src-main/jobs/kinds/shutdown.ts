import type { SingleJobs } from '../../model/jobs/job.ts';
import type { JobContext } from '../job-context.ts';
import type { Outcome } from '../job-runner-types.ts';

/** Asks for the drain and ends, so that the drain does not wait on the run that asked for it. */
export async function run(
  { shutdown: { restart = false } }: SingleJobs['shutdown'],
  context: JobContext,
): Promise<Outcome> {
  context.entered();
  context.say(`This Doer will let its running jobs end, and then ${restart ? 'restart' : 'exit'}.`);
  context.services.host.shutdown({ restart });
  return { status: 'done' };
}
