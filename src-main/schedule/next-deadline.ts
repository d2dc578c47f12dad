import { parseInput } from '../model/parse.ts';
import { DAY_MS } from '../model/time/day.ts';
import { timeOfDayMs, timeOfDaySchema } from '../model/time/time-of-day.ts';
import { zoneNamed } from '../model/time/zone.ts';

/** The first instant after `afterMs` at which a zone's clocks reach a time of day, as a daily schedule has it. */
export function nextDeadline(afterMs: number, timeOfDay: string, zoneName: string): number {
  const zone = zoneNamed(zoneName);
  const time = timeOfDayMs(parseInput(timeOfDaySchema, timeOfDay));
  for (let day = zone.dayAt(afterMs); ; day++) {
    const instant = zone.instantAt(day * DAY_MS + time);
    if (instant > afterMs) return instant;
  }
}
