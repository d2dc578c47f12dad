import { type HolidaySet, setTitle } from '../model/holidays/holiday-set.ts';
import { type Day, dayOf, formatDay, parseDay } from '../model/time/day.ts';
import { capitalised } from './plain-words.ts';

export interface RunningOut {
  /** '' is the default set. */
  set: string;
  lastDate: string;
  message: string;
}

const WARNING_DAYS = 90;

function lastKnownDay({ snapshot, rules = [], days = [] }: HolidaySet): Day | undefined {
  if (snapshot) return snapshot.years && dayOf(snapshot.years[1], 12, 31);
  if (rules.some(({ untilYear }) => untilYear === undefined) || rules.length + days.length === 0)
    return undefined;
  const ends = [
    ...days.map(({ date }) => parseDay(date)),
    ...rules.map(({ untilYear = 0 }) => dayOf(untilYear, 12, 31)),
  ];
  return ends.reduce((one, other) => Math.max(one, other));
}

/** The sets whose holidays end within 90 days, or have ended. After that, only their weekends are closed. */
export function runningOut(sets: readonly HolidaySet[], today: Day): RunningOut[] {
  return sets.flatMap((set) => {
    const last = lastKnownDay(set);
    if (last === undefined || last - today > WARNING_DAYS) return [];
    const lastDate = formatDay(last);
    const advice = set.snapshot
      ? 'Refresh its preset.'
      : 'Add the coming ones, or rules that apply every year.';
    const message = `${capitalised(setTitle(set.name))} has no holidays after ${lastDate}. ${advice}`;
    return [{ set: set.name ?? '', lastDate, message }];
  });
}
