import * as z from 'zod';
import { durationMs, durationSchema } from '../time/duration.ts';
import { kindOfJob } from './kind.ts';

export const wait = kindOfJob({
  options: z.strictObject({ wait: durationSchema }),
  main: 'wait',
  flat: true,
  summarize: (job) => (durationMs(job.wait) === 0 ? 'Do nothing' : `Wait ${job.wait}`),
});
