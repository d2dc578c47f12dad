import type { SingleJobs } from '../../model/jobs/job.ts';
import type { JobContext } from '../job-context.ts';
import type { Outcome } from '../job-runner-types.ts';
import { runBridge } from '../remote/java-bridge.ts';

export function run({ ejb: job }: SingleJobs['ejb'], context: JobContext): Promise<Outcome> {
  return runBridge('ejb', job, { name: context.values.text(job.name), method: job.method }, context);
}
