import { DAY_MS, formatDay } from '../model/time/day.ts';

/**
 * The business date of a nominal time, from its clock reading in milliseconds since 1970. A reading before
 * `dayStartsMs` after midnight belongs to the day before.
 */
export function businessDateOf(wallMs: number, dayStartsMs: number): string {
  return formatDay(Math.floor((wallMs - dayStartsMs) / DAY_MS));
}
