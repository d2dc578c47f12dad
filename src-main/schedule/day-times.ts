import { remembered } from '../model/remembered.ts';
import { DAY_MS, type Day, partsOf } from '../model/time/day.ts';
import type { Zone } from '../model/time/zone.ts';
import { businessDateOf } from './business-date.ts';
import type { DayPattern } from './day-pattern.ts';
import {
  type Occurrence,
  type Period,
  SEARCH_DAYS,
  type Stretch,
  type Times,
  timesOfStretches,
} from './timetable.ts';

type DatedPattern = DayPattern & { dayStartsMs: number };

/** A nominal time, and the clock reading that it stands for. */
interface Nominal {
  ms: number;
  day: Day;
  time: number;
}

/** The runs of one local day, in order. */
interface DayRuns extends Stretch {
  at(index: number): number;
}

/** The times of a day pattern. `sourcesOf` gives the days whose runs happen on a day, the leading one first. */
export function dayTimes(
  pattern: DatedPattern,
  sourcesOf: (day: Day) => Day[],
  zone: Zone,
  period: Period,
): Times {
  let nearChange: ((day: Day) => DayRuns) | undefined;
  const runsOn = (day: Day, sources: Day[]): DayRuns => {
    const steady = steadyRuns(pattern, day, sources, zone);
    if (steady) return steady;
    nearChange ??= remembered(4, (each: Day) => runsNearChange(pattern, each, sourcesOf, zone));
    return nearChange(day);
  };

  return timesOfStretches(period, function* (afterMs, throughMs) {
    const firstDay = zone.dayAt(afterMs);
    const lastDay = Math.floor(throughMs / DAY_MS) + 1;
    let ranYesterday = true;
    for (let day = firstDay, lastFound = day; day <= lastDay && day - lastFound <= SEARCH_DAYS; day++) {
      const sources = sourcesOf(day);
      // A clock change can carry the previous day's last run past midnight.
      const mayRun = sources.length > 0 || (ranYesterday && zone.steadyOffset(day) === undefined);
      ranYesterday = sources.length > 0;
      if (!mayRun) continue;
      lastFound = day;
      const runs = runsOn(day, sources);
      const from = countThrough(runs, afterMs);
      const until = countThrough(runs, throughMs);
      if (from < until) yield { count: until - from, run: (index) => runs.run(from + index) };
    }
  });
}

function countThrough(runs: DayRuns, ms: number): number {
  let [low, high] = [0, runs.count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (runs.at(middle) <= ms) low = middle + 1;
    else high = middle;
  }
  return low;
}

function occurrenceOf(pattern: DatedPattern, at: number, leader: Nominal, merged?: number[]): Occurrence {
  const run: Occurrence = {
    at,
    nominalAt: leader.ms,
    businessDate: businessDateOf(leader.day * DAY_MS + leader.time, pattern.dayStartsMs),
  };
  if (merged?.length) run.merged = merged;
  if (pattern.countsBusinessDays)
    run.slot = (leader.day - partsOf(leader.day).dayOfMonth + 1) * DAY_MS + leader.time;
  return run;
}

/** Plain arithmetic, for a day that has no clock change near it or near any of its sources. */
function steadyRuns(pattern: DatedPattern, day: Day, sources: Day[], zone: Zone): DayRuns | undefined {
  const leading = sources[0] ?? day;
  const midnight = steadyMidnight(day, zone);
  const leadingMidnight = leading === day ? midnight : steadyMidnight(leading, zone);
  const others =
    sources.length > 1 ? sources.slice(1).map((other) => steadyMidnight(other, zone)) : undefined;
  if (Number.isNaN(midnight + leadingMidnight) || others?.some(Number.isNaN)) return undefined;
  const { times } = pattern;
  return {
    count: times.length,
    at: (index) => midnight + (times[index] ?? 0),
    run(index) {
      const time = times[index] ?? 0;
      const leader = { ms: leadingMidnight + time, day: leading, time };
      return occurrenceOf(
        pattern,
        midnight + time,
        leader,
        others?.map((other) => other + time),
      );
    },
  };
}

/** NaN if clocks change on or near the day. */
function steadyMidnight(day: Day, zone: Zone): number {
  return day * DAY_MS - (zone.steadyOffset(day) ?? Number.NaN);
}

/** A day's nominal times. Skipped readings that fall on one instant are one time, which keeps the last reading. */
function nominalsOn({ times, even, matches }: DayPattern, day: Day, zone: Zone): Nominal[] {
  if (even)
    return times.flatMap((time) => zone.instantsAt(day * DAY_MS + time).map((ms) => ({ ms, day, time })));
  const nominals = times.map((time) => ({ ms: zone.instantAt(day * DAY_MS + time), day, time }));
  const tomorrow = matches(day + 1) ? zone.instantAt((day + 1) * DAY_MS + (times[0] ?? 0)) : undefined;
  return nominals.filter(({ ms }, index) => ms !== (nominals[index + 1]?.ms ?? tomorrow));
}

function movedTo(day: Day, { time }: Nominal, even: boolean | undefined, zone: Zone): number {
  const wall = day * DAY_MS + time;
  // An even line gains no tick at the change: a skipped reading joins the tick that takes its place.
  return even ? (zone.instantsAt(wall)[0] ?? wall - zone.offsetAt(wall - DAY_MS)) : zone.instantAt(wall);
}

/** Lists a day's runs one by one. */
function runsNearChange(
  pattern: DatedPattern,
  day: Day,
  sourcesOf: (day: Day) => Day[],
  zone: Zone,
): DayRuns {
  const [dayStart, dayEnd] = [zone.startOf(day), zone.startOf(day + 1)];
  const landed = new Map<number, Nominal[]>();
  const changesAtMidnight = zone.offsetAt(dayStart - 1) !== zone.offsetAt(dayStart + 3_600_000);
  for (const landing of changesAtMidnight ? [day - 1, day] : [day]) {
    for (const nominal of sourcesOf(landing).flatMap((source) => nominalsOn(pattern, source, zone))) {
      const at = nominal.day === landing ? nominal.ms : movedTo(landing, nominal, pattern.even, zone);
      if (at >= dayStart && at < dayEnd) landed.set(at, [...(landed.get(at) ?? []), nominal]);
    }
  }
  const instants = Float64Array.from(landed.keys()).sort();
  return {
    count: instants.length,
    at: (index) => instants[index] ?? 0,
    run(index) {
      const at = instants[index] ?? 0;
      const nominals = (landed.get(at) ?? []).toSorted((one, other) => other.ms - one.ms);
      const leader = nominals.find(({ ms }) => ms === at) ?? nominals[0] ?? { ms: at, day, time: 0 };
      return occurrenceOf(
        pattern,
        at,
        leader,
        nominals.filter((each) => each !== leader).map(({ ms }) => ms),
      );
    },
  };
}
