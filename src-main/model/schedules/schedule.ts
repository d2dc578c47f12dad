import * as z from 'zod';
import { messageOf } from '../errors.ts';
import { nameSchema } from '../name.ts';
import { oneOrMany } from '../one-or-many.ts';
import { durationBetween } from '../time/duration.ts';
import { timezoneSchema, writtenTimeSchema } from '../time/time.ts';
import { timeOfDaySchema } from '../time/time-of-day.ts';
import { dayOfMonthSchema, monthSchema, nthSchema, weekdaySchema, weekdaysSchema } from './calendar-words.ts';
import { readCronLine } from './cron-line.ts';

export const SCHEDULE_KINDS = ['every', 'daily', 'weekly', 'monthly', 'cron', 'once'] as const;
const HOLIDAY_POLICIES = ['run', 'skip', 'previous', 'next'] as const;
export type HolidayPolicy = (typeof HOLIDAY_POLICIES)[number];

/** The items of a key that holds one item or a list, such as `at`. */
export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

function inOrder<Item extends string | number>(items: Item[]): Item[] {
  const key = (item: Item): string => String(item).padStart(2, '0');
  return [...new Set(items)].sort((one, other) => (key(one) < key(other) ? -1 : 1));
}

/** One item, or a list in order and without repeats. A list of one is stored as its item. */
function itemOrList<Item extends string | number, Input>(
  item: z.ZodType<Item, Input>,
  most: number,
): z.ZodType<Item | Item[], Input | Input[]> {
  return oneOrMany(item, most)
    .refine((items) => items.length > 0, 'This cannot be empty.')
    .transform((items) => {
      const [first, ...rest] = inOrder(items);
      return first !== undefined && rest.length === 0 ? first : inOrder(items);
    });
}

const atSchema = itemOrList(timeOfDaySchema, 1440);

const monthlyDayKeys = z.strictObject({
  day: itemOrList(dayOfMonthSchema, 100).optional(),
  weekday: weekdaySchema.optional(),
  nth: nthSchema.optional(),
  businessDay: z
    .int()
    .min(-31)
    .max(31)
    .refine((count) => count !== 0, 'Count from 1 for the first business day, or from -1 for the last.')
    .optional(),
  months: oneOrMany(monthSchema, 50)
    .refine((months) => months.length > 0, 'This cannot be empty.')
    .transform(inOrder)
    .optional(),
});
export type MonthlyDays = z.output<typeof monthlyDayKeys>;

function checkMonthlyDays({ day, weekday, nth, businessDay }: MonthlyDays, context: z.RefinementCtx): void {
  if ([day, weekday, businessDay].filter((choice) => choice !== undefined).length !== 1) {
    context.addIssue('Give exactly one of "day", "weekday" (with "nth") and "businessDay".');
  } else if ((weekday === undefined) !== (nth === undefined)) {
    const message = '"weekday" and "nth" go together, as in { weekday: fri, nth: 3 }.';
    context.addIssue({ code: 'custom', path: ['nth'], message });
  }
}

export const monthlyDaysSchema = monthlyDayKeys.superRefine(checkMonthlyDays);
const monthlySchema = monthlyDayKeys.extend({ at: atSchema }).superRefine(checkMonthlyDays);

export const someWeekdaysSchema = weekdaysSchema.refine((days) => days.length > 0, 'Name at least one day.');

const cronSchema = z
  .string()
  .max(1000, { abort: true })
  .overwrite((line) => line.trim().replaceAll(/\s+/g, ' '))
  .superRefine((line, context) => {
    try {
      readCronLine(line);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  });

/** In a list of sets, '' stands for the default set. */
export const holidaySetNamesSchema = itemOrList(z.union([nameSchema, z.literal('')]), 20);

export const scheduleSchema = z
  .strictObject({
    every: durationBetween('100ms').optional(),
    between: z
      .tuple([timeOfDaySchema, timeOfDaySchema], { error: 'Write two times, such as ["08:00", "18:00"].' })
      .optional(),
    daily: z.strictObject({ at: atSchema, every: z.int().min(1).max(3660).optional() }).optional(),
    weekly: z
      .strictObject({
        days: someWeekdaysSchema,
        at: atSchema,
        every: z.int().min(1).max(520).optional(),
      })
      .optional(),
    monthly: monthlySchema.optional(),
    cron: cronSchema.optional(),
    dayRule: z
      .string()
      .toLowerCase()
      .pipe(z.enum(['linux', 'posix']))
      .optional(),
    once: writtenTimeSchema().optional(),
    timezone: timezoneSchema.optional(),
    dayStarts: timeOfDaySchema.optional(),
    start: writtenTimeSchema().optional(),
    end: writtenTimeSchema('23:59:59').optional(),
    holidays: holidaySetNamesSchema.optional(),
    onHoliday: z.string().toLowerCase().pipe(z.enum(HOLIDAY_POLICIES)).optional(),
  })
  .superRefine(
    (schedule, context) => {
      const refuse = (key: string | undefined, message: string): void =>
        context.addIssue({ code: 'custom', path: key ? [key] : [], message });
      const [kind, second] = SCHEDULE_KINDS.filter((key) => schedule[key] !== undefined);
      if (!kind) {
        const standby = 'For a task that runs only on request, leave the schedule out.';
        refuse(undefined, `A schedule needs one of ${SCHEDULE_KINDS.join(', ')}. ${standby}`);
      } else if (second) {
        const meant = kind === 'every' && /daily|weekly/.test(second);
        const hint = meant ? ` To count days or weeks, put "every" inside "${second}".` : '';
        refuse(second, `A schedule cannot have both "${kind}" and "${second}".${hint}`);
      }
      if (schedule.between && !schedule.every) refuse('between', '"between" goes only with "every".');
      if (schedule.dayRule && !schedule.cron) refuse('dayRule', '"dayRule" goes only with "cron".');
      if (schedule.every && (schedule.onHoliday === 'previous' || schedule.onHoliday === 'next')) {
        refuse('onHoliday', `An "every" schedule takes only run or skip, not "${schedule.onHoliday}".`);
      }
    },
    // A misspelt key is the whole fault, so it is not also reported as a missing one.
    { when: ({ issues }) => issues.length === 0 },
  );

export type Schedule = z.output<typeof scheduleSchema>;
export type ScheduleInput = z.input<typeof scheduleSchema>;
export type MonthlySchedule = NonNullable<Schedule['monthly']>;
