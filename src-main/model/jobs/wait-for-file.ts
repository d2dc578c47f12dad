import * as z from 'zod';
import { durationSchema } from '../time/duration.ts';
import { filledTextSchema, shown, timeoutSchema } from './fields.ts';
import { kindOfJob } from './kind.ts';

export const DEFAULT_FILE_STABLE_FOR = '5s';
export const DEFAULT_FILE_TIMEOUT = '1h';

const waitForFileOptionsSchema = z.strictObject({
  path: filledTextSchema,
  stableFor: durationSchema.optional(),
  timeout: timeoutSchema.optional(),
});

export const waitForFile = kindOfJob({
  options: waitForFileOptionsSchema,
  main: 'path',
  summarize: ({ path }) => `Wait for ${shown(path)}`,
});
