import { indexOfName } from '../../model/schedules/calendar-words.ts';
import { type Day, existingDay, MONTH_NAMES, WEEKDAY_NAMES } from '../../model/time/day.ts';

export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** What a cell means in each order; nothing in an order for which the calendar lacks that date. */
export type DateReadings = Record<DateOrder, Day | undefined>;

const TIME_OF_DAY = /[ t]\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|[+-]\d\d:?\d\d)?$/;

function fullYear(year: string): number {
  return Number(year) + (year.length === 2 ? 2000 : 0);
}

function eitherOrder(year: string, month: string | number, dayOfMonth: string): DateReadings {
  const day = existingDay(fullYear(year), Number(month), Number(dayOfMonth));
  return { 'day-first': day, 'month-first': day };
}

/** Reads a cell that has the shape of a date, whether or not the date exists. */
export function readDateCell(cell: string): DateReadings | undefined {
  if (cell.length > 60) return undefined;
  const words = cell
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(TIME_OF_DAY, '')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
    .replaceAll(/(?<=\d)(st|nd|rd|th)\b/g, '')
    .split(/[\s,./'年月日‐-―-]+/)
    .filter((word) => word && word !== 'of' && indexOfName(word, WEEKDAY_NAMES) < 0);
  const [first = '', second = '', third = ''] = words;
  const shape = words.map((word) => (/^\d+$/.test(word) ? word.length : 'M')).join(' ');
  const monthNamed = (word: string): number => indexOfName(word, MONTH_NAMES) + 1;
  if (/^4 [12] [12]$/.test(shape)) return eitherOrder(first, second, third);
  if (/^4 M [12]$/.test(shape)) return eitherOrder(first, monthNamed(second), third);
  if (/^[12] M [24]$/.test(shape)) return eitherOrder(third, monthNamed(second), first);
  if (/^M [12] [24]$/.test(shape)) return eitherOrder(third, monthNamed(first), second);
  if (!/^[12] [12] [24]$/.test(shape)) return undefined;
  return {
    'day-first': existingDay(fullYear(third), Number(second), Number(first)),
    'month-first': existingDay(fullYear(third), Number(first), Number(second)),
  };
}
