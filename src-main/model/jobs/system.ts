import * as z from 'zod';
import { choiceSchema } from './fields.ts';
import { kindOfJob } from './kind.ts';

const WORK = {
  retention: 'Delete old history',
  backlog: 'Check for a backlog',
  summary: 'Send the daily summary',
} as const;
export type SystemWork = keyof typeof WORK;

/** Belfry's own work, which only its own tasks may do. */
export const system = kindOfJob({
  options: z.strictObject({ system: choiceSchema(['retention', 'backlog', 'summary']) }),
  main: 'system',
  flat: true,
  summarize: (job) => WORK[job.system],
});
