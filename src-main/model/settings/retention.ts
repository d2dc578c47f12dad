import * as z from 'zod';
import { durationBetween } from '../time/duration.ts';

export const DEFAULT_RETENTION = { runs: '400d', output: '30d', successes: 10_000, log: '30d' } as const;

/** How much of a task's history is kept. A task, a group and the settings each may say. */
export const retentionSchema = z.strictObject({
  runs: durationBetween('1d').optional(),
  output: durationBetween('1h').optional(),
  /** The most successful runs kept for one task. */
  successes: z.int().min(10).max(100_000_000).optional(),
});
export type Retention = z.infer<typeof retentionSchema>;

export const retentionSettingsSchema = retentionSchema.extend({
  log: durationBetween('1d').optional(),
  groups: z.record(z.string().max(200), retentionSchema).optional(),
});
