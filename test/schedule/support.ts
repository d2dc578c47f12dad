import { holidaySetSchema } from '../../src-main/model/holidays/holiday-set.ts';
import { parseInput } from '../../src-main/model/parse.ts';
import { scheduleSchema } from '../../src-main/model/schedules/schedule.ts';
import { createCalendars } from '../../src-main/schedule/calendars.ts';
import { compileSchedule } from '../../src-main/schedule/compile-schedule.ts';

export const DAY = 86_400_000;

/** `2030-01-01 09:00`, or a date, in UTC. */
export const ms = (text: string) => Date.parse(text.length === 10 ? text : `${text.replace(' ', 'T')}Z`);
export const shown = (at: number) => new Date(at).toISOString().slice(0, 16).replace('T', ' ');

export const scheduleOf = (written: object) => parseInput(scheduleSchema, written);

export const calendarsOf = (...sets: object[]) =>
  createCalendars(sets.map((set) => parseInput(holidaySetSchema, set)));

export function timetableOf(written: object, closed: string[] = []) {
  return compileSchedule(scheduleOf({ timezone: 'UTC', ...written }), calendarsOf({ days: closed }));
}
