import { BelfryError } from '../../model/errors.ts';
import type { HolidaySetDefinition } from '../../model/holidays/holiday-set.ts';
import { zoneNamed } from '../../model/time/zone.ts';
import type { HolidayEntry } from './holiday-entry.ts';
import type { DateOrder } from './spreadsheet-date.ts';

export interface HolidayFile {
  text: string;
  fileName: string;
  dateOrder?: DateOrder;
  /** Gives iCalendar times in UTC their date. */
  timezone: string;
}

/** The entries of an iCalendar or CSV file, in the file's order. */
export async function readHolidayFile(file: HolidayFile, nowMs: number): Promise<HolidayEntry[]> {
  const { text, fileName, dateOrder, timezone } = file;
  const entries = /^\s*BEGIN:VCALENDAR/i.test(text)
    ? (await import('./icalendar.ts')).readIcalendar(text, fileName, zoneNamed(timezone), nowMs)
    : (await import('./holiday-csv.ts')).readHolidayCsv(text, fileName, dateOrder);
  if (entries.length === 0) throw new BelfryError('input', `${fileName} holds no holidays.`);
  return entries;
}

/** A set with entries added. Dates and rules that it has stay as they are, and so do the days removed from it. */
export function withEntries(
  set: HolidaySetDefinition,
  entries: readonly HolidayEntry[],
): HolidaySetDefinition {
  const days = new Map(set.days?.map((day) => [day.date, day]));
  const removed = new Set(set.except);
  const rules = [...(set.rules ?? [])];
  for (const { name, dates, rule } of entries) {
    for (const date of dates) if (!days.has(date) && !removed.has(date)) days.set(date, { date, name });
    const isSame = (other: object): boolean =>
      Object.entries(rule ?? {}).every(([key, value]) => Reflect.get(other, key) === value);
    if (rule && !rules.some(isSame)) rules.push(rule);
  }
  return {
    ...set,
    ...(rules.length > 0 && { rules }),
    ...(days.size > 0 && {
      days: [...days.values()].sort((one, other) => one.date.localeCompare(other.date)),
    }),
  };
}
