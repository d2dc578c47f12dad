import { BelfryError } from '../model/errors.ts';
import { type HolidaySet, setTitle } from '../model/holidays/holiday-set.ts';
import { didYouMean } from '../model/nearest-word.ts';
import { remembered } from '../model/remembered.ts';
import { BusinessCalendar } from './business-calendar.ts';

/** All holiday sets at one moment. Keep it for as long as they stay the same, since it caches. */
export interface Calendars {
  readonly sets: readonly HolidaySet[];
  /** The days open in all the named sets, where '' is the default one. Throws an `input` error if unusable. */
  calendarFor(names: readonly string[]): BusinessCalendar;
}

export function createCalendars(sets: readonly HolidaySet[]): Calendars {
  const byName = new Map<string, HolidaySet>([
    ['', {}],
    ...sets.map((set) => [set.name ?? '', set] as const),
  ]);

  const setNamed = (name: string): HolidaySet => {
    const set = byName.get(name);
    if (!set) {
      const hint = didYouMean(name, [...byName.keys()]);
      throw new BelfryError('input', `There is no holiday set called "${name}".${hint}`);
    }
    if (set.preset && !set.snapshot) {
      throw new BelfryError('input', `The preset of ${setTitle(name)} was never read. Save the set again.`);
    }
    return set;
  };

  // A name cannot hold a line break.
  const combined = remembered(1000, (key: string) => {
    const names = key.split('\n');
    const calendar = new BusinessCalendar(names.map(setNamed));
    if (!calendar.lacksBusinessDays()) return calendar;
    return `No business day is left by ${names.map(setTitle).join(' together with ')}.`;
  });

  return {
    sets,
    calendarFor(names) {
      const calendar = combined(names.join('\n'));
      if (typeof calendar === 'string') throw new BelfryError('input', calendar);
      return calendar;
    },
  };
}
