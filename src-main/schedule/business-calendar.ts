import { DEFAULT_WEEKEND, type HolidaySet } from '../model/holidays/holiday-set.ts';
import { remembered } from '../model/remembered.ts';
import {
  type Day,
  dayOf,
  parseDay,
  partsOf,
  WEEKDAY_NAMES,
  WEEKDAYS,
  weekdayIndex,
} from '../model/time/day.ts';
import { holidaysBeforeRemovals } from './holiday-rules.ts';

/** A year beyond all dated days, in which only lasting rules apply. */
const FAR_YEAR = 2400;

/** Which days are open in all of some holiday sets. */
export class BusinessCalendar {
  private readonly sets: readonly HolidaySet[];
  private readonly weekend: boolean[];
  private readonly holidaysIn: (year: number) => Map<Day, string>;
  private weekendsOnly: BusinessCalendar | undefined;

  constructor(sets: readonly HolidaySet[]) {
    this.sets = sets;
    this.weekend = WEEKDAYS.map((day) => sets.some(({ weekend = DEFAULT_WEEKEND }) => weekend.includes(day)));
    const lists = sets.map((set) => ({
      holidaysIn: holidaysBeforeRemovals(set),
      removed: new Set(set.except?.map(parseDay)),
    }));
    this.holidaysIn = remembered(500, (year: number) => {
      const names = new Map<Day, string>();
      for (const { holidaysIn, removed } of lists) {
        for (const [day, { name }] of holidaysIn(year)) {
          if (!removed.has(day) && !names.has(day)) names.set(day, name);
        }
      }
      return names;
    });
  }

  /** The same weekend, and no holidays. */
  withoutHolidays(): BusinessCalendar {
    this.weekendsOnly ??= new BusinessCalendar(this.sets.map(({ weekend }) => ({ weekend })));
    return this.weekendsOnly;
  }

  isWeekend(day: Day): boolean {
    return this.weekend[weekdayIndex(day)] === true;
  }

  holidayOn(day: Day): string | undefined {
    return this.holidaysIn(partsOf(day).year).get(day);
  }

  isOpen(day: Day): boolean {
    return !this.isWeekend(day) && this.holidayOn(day) === undefined;
  }

  /** `New Year's Day` or `Saturday`; nothing for a business day. */
  whyClosed(day: Day): string | undefined {
    return this.holidayOn(day) ?? (this.isWeekend(day) ? WEEKDAY_NAMES[weekdayIndex(day)] : undefined);
  }

  /** The day itself if it is open, else the nearest open one in that direction. */
  openDayFrom(day: Day, step: 1 | -1): Day {
    let open = day;
    while (!this.isOpen(open)) open += step;
    return open;
  }

  /** Whether some year is closed from end to end. Other calendars have an open day near any day. */
  lacksBusinessDays(): boolean {
    const years = new Set([FAR_YEAR]);
    for (const { rules = [], days = [] } of this.sets) {
      for (const { fromYear, untilYear } of rules) years.add(fromYear ?? FAR_YEAR).add(untilYear ?? FAR_YEAR);
      for (const { date } of days) years.add(Number(date.slice(0, 4)));
    }
    return [...years].some((year) => {
      for (let day = dayOf(year, 1, 1); day < dayOf(year + 1, 1, 1); day++)
        if (this.isOpen(day)) return false;
      return true;
    });
  }
}
