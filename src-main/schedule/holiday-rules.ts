import {
  DEFAULT_WEEKEND,
  type HolidayList,
  type HolidayRule,
  type HolidaySet,
} from '../model/holidays/holiday-set.ts';
import { remembered } from '../model/remembered.ts';
import {
  type Day,
  dayOf,
  existingDay,
  monthLength,
  parseDay,
  partsOf,
  WEEKDAYS,
  type Weekday,
  weekdayIndex,
} from '../model/time/day.ts';

export interface Holiday {
  name: string;
  source: 'preset' | 'rule' | 'added';
}

export type HolidaysByDay = Map<Day, Holiday>;

const UNNAMED = 'Holiday';
const [SATURDAY, SUNDAY] = [5, 6];

/** Western Easter Sunday, by the anonymous Gregorian computus. */
function easterSunday(year: number): Day {
  const [golden, century, rest] = [year % 19, Math.floor(year / 100), year % 100];
  const lunar = Math.floor((century - Math.floor((century + 8) / 25) + 1) / 3);
  const fullMoon = (19 * golden + century - Math.floor(century / 4) - lunar + 15) % 30;
  const toSunday = (32 + 2 * (century % 4) + 2 * Math.floor(rest / 4) - fullMoon - (rest % 4)) % 7;
  const correction = 7 * Math.floor((golden + 11 * fullMoon + 22 * toSunday) / 451);
  return dayOf(year, 3, 22) + fullMoon + toSunday - correction;
}

/** Where a rule falls in a year, before it is observed on another day. */
function dayOfRule(rule: HolidayRule, year: number): Day | undefined {
  const { month = 1, day, weekday, nth, easter, fromYear = year, untilYear = year } = rule;
  if (year < fromYear || year > untilYear) return undefined;
  if (easter !== undefined) return easterSunday(year) + easter;
  if (weekday === undefined || nth === undefined) return existingDay(year, month, day ?? 1);
  const first = 1 + ((WEEKDAYS.indexOf(weekday) - weekdayIndex(dayOf(year, month, 1)) + 7) % 7);
  const weeks = nth === 'last' ? Math.floor((monthLength(year, month) - first) / 7) : nth - 1;
  return existingDay(year, month, first + 7 * weeks);
}

function observedDay(day: Day, observed: HolidayRule['observed']): Day {
  if (weekdayIndex(day) === SUNDAY && observed) return day + 1;
  return weekdayIndex(day) === SATURDAY && observed === 'nearest-weekday' ? day - 1 : day;
}

interface Surroundings {
  /** The days on which a holiday is lost, and so is observed on the next free weekday. */
  weekend: readonly Weekday[];
  /** The set's own weekend. A holiday that is observed elsewhere closes its own date too, unless this does. */
  setWeekend: readonly Weekday[];
  isTaken(day: Day): boolean;
}

/** The names of the days that rules close in a year and its neighbours, since a holiday can cross the year's end. */
function ruleDays(rules: readonly HolidayRule[], year: number, around: Surroundings): Map<Day, string> {
  const names = new Map<Day, string>();
  const isIn = (weekend: readonly Weekday[], day: Day): boolean =>
    weekend.some((weekday) => WEEKDAYS[weekdayIndex(day)] === weekday);
  const close = (day: Day, name: string): void => void names.set(day, names.get(day) ?? name);
  const observe = (day: Day, on: Day, name: string): void => {
    if (on === day || !isIn(around.setWeekend, day)) close(day, name);
    if (on !== day) close(on, `${name} (observed)`);
  };
  const falls = [year - 1, year, year + 1]
    .flatMap((each) => rules.map((rule) => ({ rule, day: dayOfRule(rule, each) ?? Number.NaN })))
    .filter(({ day }) => !Number.isNaN(day))
    .map(({ rule, day }) => ({ day, name: rule.name ?? UNNAMED, observed: rule.observed }))
    .sort((one, other) => one.day - other.day);
  for (const { day, name, observed } of falls) {
    if (observed !== 'next-free-weekday') observe(day, observedDay(day, observed), name);
  }
  // Those that can keep their own day take it before any other looks for a free one.
  const displaced: typeof falls = [];
  for (const fall of falls.filter(({ observed }) => observed === 'next-free-weekday')) {
    if (isIn(around.weekend, fall.day) || names.has(fall.day)) displaced.push(fall);
    else close(fall.day, fall.name);
  }
  for (const { day, name } of displaced) {
    let free = day + 1;
    while (isIn(around.weekend, free) || names.has(free) || around.isTaken(free)) free++;
    observe(day, free, name);
  }
  return names;
}

function datedDays({ days = [] }: HolidayList): Map<Day, string> {
  return new Map(days.toReversed().map(({ date, name }) => [parseDay(date), name ?? UNNAMED]));
}

/** A function from a year to a set's holidays in it, before the set's `except` removes any. */
export function holidaysBeforeRemovals(set: HolidaySet): (year: number) => HolidaysByDay {
  const { snapshot = {}, weekend: setWeekend = DEFAULT_WEEKEND } = set;
  const [presetDays, addedDays] = [datedDays(snapshot), datedDays(set)];
  const presetRemovals = new Set(snapshot.except?.map(parseDay));
  return remembered(500, (year: number) => {
    const presetRules = ruleDays(snapshot.rules ?? [], year, {
      weekend: DEFAULT_WEEKEND,
      setWeekend,
      isTaken: (day) => presetDays.has(day),
    });
    const fromPreset = (day: Day): string | undefined =>
      presetRemovals.has(day) ? undefined : (presetDays.get(day) ?? presetRules.get(day));
    const ownRules = ruleDays(set.rules ?? [], year, {
      weekend: setWeekend,
      setWeekend,
      isTaken: (day) => addedDays.has(day) || fromPreset(day) !== undefined,
    });
    const holidays: HolidaysByDay = new Map();
    for (let day = dayOf(year, 1, 1); partsOf(day).year === year; day++) {
      const [added, rule, preset] = [addedDays.get(day), ownRules.get(day), fromPreset(day)];
      if (added) holidays.set(day, { name: added, source: 'added' });
      else if (rule) holidays.set(day, { name: rule, source: 'rule' });
      else if (preset) holidays.set(day, { name: preset, source: 'preset' });
    }
    return holidays;
  });
}
