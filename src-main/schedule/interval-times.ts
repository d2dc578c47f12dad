import { DAY_MS, type Day } from '../model/time/day.ts';
import { timeOfDayMs } from '../model/time/time-of-day.ts';
import type { Zone } from '../model/time/zone.ts';
import { businessDateOf } from './business-date.ts';
import { type Period, SEARCH_DAYS, type Times, timesOfStretches } from './timetable.ts';

export interface Interval {
  firstMs: number;
  everyMs: number;
  dayStartsMs: number;
  /** Ends included. If the first is the later, the hours run through midnight. */
  between?: readonly [string, string];
  /** Absent if every day is. */
  isOpen?(day: Day): boolean;
}

/** The ticks of an `every` schedule, found by arithmetic. */
export function intervalTimes(interval: Interval, zone: Zone, period: Period): Times {
  const { firstMs, everyMs, dayStartsMs, between, isOpen } = interval;
  const [opens = 0, lastMoment = DAY_MS - 1] = between?.map(timeOfDayMs) ?? [];
  const tickAfter = (ms: number): number => firstMs + (Math.floor((ms - firstMs) / everyMs) + 1) * everyMs;
  const longestSearch = Math.max(SEARCH_DAYS * DAY_MS, 50 * everyMs);

  /** Whether a tick at `ms` runs, and the last instant for which that answer is sure to hold. */
  const spellAt = (ms: number): { runs: boolean; lastMs: number } => {
    if (!between && !isOpen) return { runs: true, lastMs: Infinity };
    const day = zone.dayAt(ms);
    const time = zone.wallAt(ms) - day * DAY_MS;
    const inHours =
      opens <= lastMoment ? time >= opens && time <= lastMoment : time >= opens || time <= lastMoment;
    const edge = ms - time + Math.min(...[opens, lastMoment + 1, DAY_MS].filter((each) => each > time));
    return { runs: inHours && (isOpen?.(day) ?? true), lastMs: (zone.changeBetween(ms, edge) ?? edge) - 1 };
  };

  return timesOfStretches(period, function* (afterMs, throughMs) {
    let tick = tickAfter(afterMs);
    for (let lastFound = tick; tick <= throughMs && tick - lastFound <= longestSearch; ) {
      const spell = spellAt(tick);
      const [first, next] = [tick, tickAfter(Math.min(spell.lastMs, throughMs))];
      tick = next;
      if (!spell.runs) continue;
      lastFound = next;
      yield {
        count: (next - first) / everyMs,
        run(index) {
          const at = first + index * everyMs;
          return { at, nominalAt: at, businessDate: businessDateOf(zone.wallAt(at), dayStartsMs) };
        },
      };
    }
  });
}
