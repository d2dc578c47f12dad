import * as z from 'zod';
import { choiceSchema } from './fields.ts';
import { kindOfJob } from './kind.ts';

const shutdownOptionsSchema = z
  .strictObject({
    // `shutdown:` and `shutdown: true` are natural ways to ask for the default.
    action: z
      .preprocess(
        (value) => (value === true || value === null ? undefined : value),
        choiceSchema(['exit', 'restart']).optional(),
      )
      .optional(),
    restart: z.boolean().optional(),
  })
  .refine(({ action, restart }) => !action || restart === undefined || restart === (action === 'restart'), {
    path: ['restart'],
    error: 'This contradicts the value of "shutdown".',
  })
  .transform(({ action, restart }): { restart?: boolean } =>
    restart || action === 'restart' ? { restart: true } : {},
  );

export const shutdown = kindOfJob({
  options: shutdownOptionsSchema,
  main: 'action',
  summarize: ({ restart }) => (restart ? 'Drain this Doer and restart it' : 'Drain this Doer and exit'),
});
