import * as z from 'zod';
import { oneOrMany } from '../one-or-many.ts';
import { quote } from '../problem-words.ts';
import { MONTH_NAMES, WEEKDAY_NAMES, WEEKDAYS } from '../time/day.ts';

/** Which name the word is, or is short for by at least three letters; -1 for none. */
export function indexOfName(word: string, names: readonly string[]): number {
  const typed = word.trim().toLowerCase();
  return typed.length < 3 ? -1 : names.findIndex((name) => name.toLowerCase().startsWith(typed));
}

/** A value that `read` recognises, in the form that `read` gives it. */
function recognised<Value>(
  expected: string,
  read: (written: string) => Value | undefined,
): z.ZodType<Value, string | number> {
  return z.custom<string | number>().transform((input, context) => {
    const isWord = typeof input === 'string' || typeof input === 'number';
    const value = isWord ? read(String(input).trim().toLowerCase()) : undefined;
    if (value !== undefined) return value;
    context.issues.push({
      code: 'custom',
      input,
      message: `Expected ${expected}, but found ${quote(input)}.`,
    });
    return z.NEVER;
  });
}

function countUpTo(most: number, written: string): number | undefined {
  return /^\d+$/.test(written) && Number(written) >= 1 && Number(written) <= most
    ? Number(written)
    : undefined;
}

export const weekdaySchema = recognised(
  'a day of the week, such as mon or Tuesday',
  (written) => WEEKDAYS[indexOfName(written, WEEKDAY_NAMES)],
);

export const weekdaysSchema = oneOrMany(weekdaySchema, 50).transform((days) =>
  WEEKDAYS.filter((day) => days.includes(day)),
);

export const monthSchema = recognised(
  'a month, from 1 to 12 or by name',
  (written) => countUpTo(12, written) ?? (indexOfName(written, MONTH_NAMES) + 1 || undefined),
);

export const nthSchema = recognised('1 to 5, or last', (written) =>
  written === 'last' ? ('last' as const) : countUpTo(5, written),
);

export const dayOfMonthSchema = recognised('a day from 1 to 31, or last', (written) =>
  written === 'last' ? ('last' as const) : countUpTo(31, written),
);
