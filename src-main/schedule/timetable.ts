import type { Day } from '../model/time/day.ts';
import type { Zone } from '../model/time/zone.ts';
import type { BusinessCalendar } from './business-calendar.ts';

/** One planned run. */
export interface Occurrence {
  at: number;
  /** When the schedule says, before any holiday shift. */
  nominalAt: number;
  businessDate: string;
  /** The other nominal times that land on `at`, and so share this run. */
  merged?: number[];
  /**
   * Set where holidays decide the nominal time itself, as for the third business day. It names the run by
   * its month and time of day, which no change of holidays alters.
   */
  slot?: number;
}

export interface Summary {
  count: number;
  first: Occurrence;
  last: Occurrence;
}

/** The planned times of a schedule. They strictly increase, and do not depend on when they are asked for. */
export interface Times {
  /** The first one strictly after `afterMs`. */
  next(afterMs: number): Occurrence | undefined;
  /** Those with `fromMs <= at < untilMs`. */
  between(fromMs: number, untilMs: number): Iterable<Occurrence>;
  /** Those with `afterMs < at <= throughMs`, counted without listing them. */
  summarize(afterMs: number, throughMs: number): Summary | undefined;
}

export interface Timetable extends Times {
  readonly zone: Zone;
  readonly calendar: BusinessCalendar;
  /** Whether a change of holidays can move a run, as opposed to only adding or dropping it. */
  readonly movable: boolean;
  /** The times that the schedule would have if no day were closed. Absent where that is the same. */
  readonly nominal?: Times;
  /** Of a schedule that counts business days: the times that it would have if there were no holidays. */
  readonly usual?: Times;
  /** The business date of a nominal time. */
  businessDateAt(ms: number): string;
  /** The span that holds every run which these holidays move across the instant `ms`. */
  reach(ms: number): { fromMs: number; untilMs: number };
  /** The day to which the holiday policy sends a day's runs; nothing if it skips them. */
  landingDay(day: Day): Day | undefined;
}

/** Planned times fall within these instants, ends included. */
export interface Period {
  startMs: number;
  endMs: number;
}

/** The rarest date pattern, 29 February on a given weekday, comes round within 40 years. */
export const SEARCH_DAYS = 41 * 366;

export function joinSummaries(earlier: Summary | undefined, later: Summary | undefined): Summary | undefined {
  if (!earlier || !later) return earlier ?? later;
  return { count: earlier.count + later.count, first: earlier.first, last: later.last };
}

export function summaryOf(occurrences: Iterable<Occurrence>): Summary | undefined {
  let summary: Summary | undefined;
  for (const run of occurrences) summary = joinSummaries(summary, { count: 1, first: run, last: run });
  return summary;
}

/** Evenly indexed runs that follow one another. */
export interface Stretch {
  count: number;
  run(index: number): Occurrence;
}

/** `Times`, from a function that lists the stretches in `(afterMs, throughMs]`, none of them empty. */
export function timesOfStretches(
  { startMs, endMs }: Period,
  stretches: (afterMs: number, throughMs: number) => Iterable<Stretch>,
): Times {
  const within = (afterMs: number, throughMs: number): Iterable<Stretch> => {
    const [after, through] = [
      Math.max(Math.floor(afterMs), startMs - 1),
      Math.min(Math.floor(throughMs), endMs),
    ];
    return after < through ? stretches(after, through) : [];
  };
  return {
    next(afterMs) {
      for (const stretch of within(afterMs, Infinity)) return stretch.run(0);
      return undefined;
    },
    *between(fromMs, untilMs) {
      for (const stretch of within(Math.ceil(fromMs) - 1, Math.ceil(untilMs) - 1)) {
        for (let index = 0; index < stretch.count; index++) yield stretch.run(index);
      }
    },
    summarize(afterMs, throughMs) {
      let count = 0;
      let first: Stretch | undefined;
      let last: Stretch | undefined;
      for (last of within(afterMs, throughMs)) {
        first ??= last;
        count += last.count;
      }
      return first && last && { count, first: first.run(0), last: last.run(last.count - 1) };
    },
  };
}
