import { formatDay } from '../model/time/day.ts';
import { joinWords } from './plain-words.ts';
import type { Occurrence, Summary, Timetable } from './timetable.ts';

/** A task's times on one of its own days, and what holidays did to them. */
export interface DayOutcome extends Summary {
  /** `runs` and `moved-here` happen on this day. `moved-away` and `skipped` are nominal times that do not. */
  outcome: 'runs' | 'moved-here' | 'moved-away' | 'skipped';
  reason: string | undefined;
}

/** `Moved from 2030-01-01, New Year's Day`, and what else the run stands for. Nothing for an ordinary run. */
export function explainRun({ at, nominalAt, merged }: Occurrence, timetable: Timetable): string | undefined {
  if (at === nominalAt && !merged) return undefined;
  const { zone, calendar } = timetable;
  const dated = (ms: number): string[] => {
    const day = zone.dayAt(ms);
    return [formatDay(day), calendar.whyClosed(day) ?? 'when clocks change'];
  };
  const parts = at === nominalAt ? [] : [`Moved from ${dated(nominalAt).join(', ')}`];
  if (merged) {
    const others = merged.toSorted((one, other) => one - other).map(dated);
    parts.push(`Also stands for ${joinWords([...new Set(others.map(([date, why]) => `${date} (${why})`))])}`);
  }
  return parts.join('. ') || undefined;
}

/** What becomes of the planned and nominal times with `fromMs <= time < untilMs`, a day at a time. */
export function* explainDays(timetable: Timetable, fromMs: number, untilMs: number): Iterable<DayOutcome> {
  const { zone, calendar, nominal } = timetable;
  for (let day = zone.dayAt(fromMs); zone.startOf(day) < untilMs; day++) {
    const [after, through] = [
      Math.max(fromMs, zone.startOf(day)) - 1,
      Math.min(untilMs, zone.startOf(day + 1)) - 1,
    ];
    const runs = timetable.summarize(after, through);
    if (runs) {
      const outcome = runs.first.at === runs.first.nominalAt ? 'runs' : 'moved-here';
      yield { ...runs, outcome, reason: explainRun(runs.first, timetable) };
    }
    const passed = nominal && !calendar.isOpen(day) && nominal.summarize(after, through);
    if (!passed) continue;
    const [landing, why] = [timetable.landingDay(day), calendar.whyClosed(day)];
    if (landing === undefined) yield { ...passed, outcome: 'skipped', reason: `Skipped for ${why}` };
    else if (timetable.summarize(zone.startOf(landing) - 1, zone.startOf(landing + 1) - 1)) {
      yield { ...passed, outcome: 'moved-away', reason: `Moved to ${formatDay(landing)} for ${why}` };
    } else {
      const reason = `Skipped for ${why}: it has run already, or ${formatDay(landing)} is outside its start and end`;
      yield { ...passed, outcome: 'skipped', reason };
    }
  }
}
