import { formatDay } from '../model/day.ts';
import { joinWords } from './plain-words.ts';
import type { Occurrence, Summary, Timetable } from './timetable.ts';

/** The nominal times of one closed day that a `skip` policy passes over. */
export interface SkippedDay extends Summary {
  /** `Skipped on 2030-01-01, New Year's Day`. */
  reason: string;
}

/** `Moved from 2030-01-01, New Year's Day`, and what else the run stands for. Nothing for an ordinary run. */
export function explainRun(
  { at, nominalAt, merged = [] }: Occurrence,
  timetable: Timetable,
): string | undefined {
  const { zone, calendar } = timetable;
  const dated = (ms: number): string[] => {
    const day = zone.dayAt(ms);
    return [formatDay(day), calendar.whyClosed(day) ?? 'when clocks change'];
  };
  const parts = at === nominalAt ? [] : [`Moved from ${dated(nominalAt).join(', ')}`];
  if (merged.length > 0) {
    const others = merged.toSorted((one, other) => one - other).map(dated);
    parts.push(`Also stands for ${joinWords([...new Set(others.map(([date, why]) => `${date} (${why})`))])}`);
  }
  return parts.join('. ') || undefined;
}

/** The times with `fromMs <= time < untilMs` that the policy skips, a day at a time. */
export function* skippedDays(timetable: Timetable, fromMs: number, untilMs: number): Iterable<SkippedDay> {
  const { zone, calendar, nominal } = timetable;
  if (!nominal || timetable.movable) return;
  for (let day = zone.dayAt(fromMs); zone.startOf(day) < untilMs; day++) {
    if (calendar.isOpen(day)) continue;
    const [from, until] = [Math.max(fromMs, zone.startOf(day)), Math.min(untilMs, zone.startOf(day + 1))];
    const summary = nominal.summarize(from - 1, until - 1);
    if (summary) yield { ...summary, reason: `Skipped on ${formatDay(day)}, ${calendar.whyClosed(day)}` };
  }
}
