import * as z from 'zod';
import { holidaySetNamesSchema, monthlyDaysSchema, someWeekdaysSchema } from '../schedules/schedule.ts';

/** A schedule's day pattern with no time. On other business dates the step is left out. */
export const onlyOnSchema = z
  .strictObject({
    weekly: z.strictObject({ days: someWeekdaysSchema }).optional(),
    monthly: monthlyDaysSchema.optional(),
    holidays: holidaySetNamesSchema.optional(),
  })
  .superRefine(
    ({ weekly, monthly, holidays }, context) => {
      if (weekly && monthly) {
        const message = '"onlyOn" cannot have both "weekly" and "monthly".';
        context.addIssue({ code: 'custom', path: ['monthly'], message });
      } else if (!weekly && !monthly && holidays === undefined) {
        context.addIssue('"onlyOn" needs one of weekly, monthly, holidays.');
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

export type OnlyOn = z.output<typeof onlyOnSchema>;
