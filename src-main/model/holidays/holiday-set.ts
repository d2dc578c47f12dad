import * as z from 'zod';
import { nameSchema } from '../name.ts';
import { oneOrMany } from '../one-or-many.ts';
import { monthSchema, nthSchema, weekdaySchema, weekdaysSchema } from '../schedules/calendar-words.ts';
import { longestMonthLength, monthName, type Weekday } from '../time/day.ts';
import { dateSchema } from '../time/time.ts';

export const OBSERVED_RULES = ['nearest-weekday', 'sunday-to-monday', 'next-free-weekday'] as const;
export const DEFAULT_WEEKEND: Weekday[] = ['sat', 'sun'];
export const MOST_HOLIDAYS = 20_000;
export const MOST_HOLIDAY_FILE_BYTES = 5 * 1024 * 1024;

export const yearSchema = z.int().min(1900).max(9999);

/** The keys that say when a rule falls, in the order of the rule's schema. */
const RULE_FORMS = ['month day', 'month weekday nth', 'easter'];

export const holidayRuleSchema = z
  .strictObject({
    name: nameSchema.optional(),
    month: monthSchema.optional(),
    day: z.int().min(1).max(31).optional(),
    weekday: weekdaySchema.optional(),
    nth: nthSchema.optional(),
    easter: z.int().min(-250).max(250).optional(),
    observed: z.string().toLowerCase().pipe(z.enum(OBSERVED_RULES)).optional(),
    fromYear: yearSchema.optional(),
    untilYear: yearSchema.optional(),
  })
  .superRefine(
    (rule, context) => {
      const { month, day, fromYear = 0, untilYear = Infinity } = rule;
      const keys = (['month', 'day', 'weekday', 'nth', 'easter'] as const).filter(
        (key) => rule[key] !== undefined,
      );
      if (!RULE_FORMS.includes(keys.join(' '))) {
        context.addIssue('A rule has "month" and "day"; or "month", "weekday" and "nth"; or "easter" alone.');
      } else if (month && day && day > longestMonthLength(month)) {
        context.addIssue({
          code: 'custom',
          path: ['day'],
          message: `${monthName(month)} has no day ${day}.`,
        });
      }
      if (fromYear > untilYear) {
        context.addIssue({
          code: 'custom',
          path: ['untilYear'],
          message: `${untilYear} is before "fromYear".`,
        });
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

const datedHolidaySchema = z.preprocess(
  (day: string | { date: string; name?: string }) => (typeof day === 'string' ? { date: day } : day),
  z.strictObject({ date: dateSchema, name: nameSchema.optional() }),
);

/** A holiday set as the task file spells it. One with no name is the default set. */
export const holidaySetSchema = z.strictObject({
  name: nameSchema.optional(),
  weekend: weekdaysSchema
    .refine((days) => days.length < 7, 'A weekend of all seven days leaves no business day.')
    .optional(),
  preset: nameSchema.toUpperCase().optional(),
  rules: z.array(holidayRuleSchema).max(1000).optional(),
  days: z.array(datedHolidaySchema).max(MOST_HOLIDAYS).optional(),
  except: oneOrMany(dateSchema, MOST_HOLIDAYS).optional(),
});

export type HolidayRule = z.output<typeof holidayRuleSchema>;
export type DatedHoliday = z.output<typeof datedHolidaySchema>;
export type HolidaySetDefinition = z.output<typeof holidaySetSchema>;
export type HolidaySetInput = z.input<typeof holidaySetSchema>;

/** Rules, plus added days, minus removed days. */
export type HolidayList = Pick<HolidaySetDefinition, 'rules' | 'days' | 'except'>;

/** What a preset said when its set was saved. Runs follow this, so that an upgrade moves none. */
export interface PresetSnapshot extends HolidayList {
  /** The first and last years that a snapshot of dated days covers. One made of rules has no end. */
  years?: [number, number];
}

/** A set as it is stored. */
export type HolidaySet = HolidaySetDefinition & { snapshot?: PresetSnapshot };

/** A stored set as the task file spells it. */
export function withoutSnapshot({ snapshot: _, ...definition }: HolidaySet): HolidaySetDefinition {
  return definition;
}

/** `the default holiday set`, or `the holiday set "Exchange"`. */
export function setTitle(name: string | undefined): string {
  return name ? `the holiday set "${name}"` : 'the default holiday set';
}
