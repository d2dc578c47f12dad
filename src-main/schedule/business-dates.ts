import { DAY_MS, formatDay, parseDay } from '../model/time/day.ts';
import type { Occurrence, Times } from './timetable.ts';

// Business dates never fall as planned times rise, so a date's times are found by halving, however many there are.

/** Of a longer absence, only the latest dates get flow runs, or can be chosen. */
export const MOST_DATES = 1000;
/** No holiday moves a run further from its business date than this. */
const FURTHEST_MOVE_MS = 370 * DAY_MS;

/** An instant after every time of an earlier date, and before every other. */
function edgeBefore(times: Times, date: string): number {
  const isPast = (ms: number): boolean => (times.next(ms)?.businessDate ?? date) >= date;
  const midnight = parseDay(date) * DAY_MS;
  let reach = 2 * DAY_MS;
  while (reach < FURTHEST_MOVE_MS && (isPast(midnight - reach) || !isPast(midnight + reach))) reach *= 4;
  let [before, edge] = [midnight - reach, midnight + reach];
  while (edge - before > 1) {
    const middle = Math.floor((before + edge) / 2);
    if (isPast(middle)) edge = middle;
    else before = middle;
  }
  return edge;
}

/** The first and last planned times of a business date, of those after `sinceMs`. */
export function timesOn(times: Times, date: string, sinceMs = -Infinity): ReturnType<Times['summarize']> {
  const first = times.next(Math.max(edgeBefore(times, date), sinceMs));
  if (first?.businessDate !== date) return undefined;
  if (times.next(first.at)?.businessDate !== date) return { count: 1, first, last: first };
  return times.summarize(first.at - 1, edgeBefore(times, formatDay(parseDay(date) + 1)));
}

/** The latest planned time in `(sinceMs, throughMs]`. */
export function latestTime(times: Times, sinceMs: number, throughMs: number): Occurrence | undefined {
  for (let span = DAY_MS; ; span *= 4) {
    const found = times.summarize(Math.max(throughMs - span, sinceMs), throughMs);
    if (found || throughMs - span <= sinceMs) return found?.last;
  }
}

/** The latest planned time after `sinceMs` of a business date before this one. */
export function latestTimeBefore(times: Times, date: string, sinceMs: number): Occurrence | undefined {
  return latestTime(times, sinceMs, edgeBefore(times, date));
}

/** The last planned time of each business date from `firstMs` through `lastMs`, oldest first. It keeps the latest `most`. */
export function lastOfEachDate(times: Times, firstMs: number, lastMs: number, most: number): Occurrence[] {
  const found: Occurrence[] = [];
  let last = latestTime(times, firstMs - 1, lastMs);
  while (last && found.push(last) < most) last = latestTimeBefore(times, last.businessDate, firstMs - 1);
  return found.reverse();
}
