import { BelfryError } from '../model/errors.ts';
import {
  type DatedHoliday,
  type HolidaySet,
  type HolidaySetDefinition,
  setTitle,
  withoutSnapshot,
} from '../model/holidays/holiday-set.ts';
import { parseDay, partsOf } from '../model/time/day.ts';
import { holidaysBeforeRemovals } from './holiday-rules.ts';

/** A set with single days closed and opened, in as few words as will last. */
export function withDaysEdited(
  set: HolidaySet,
  add: readonly DatedHoliday[],
  remove: readonly string[],
): HolidaySetDefinition {
  const days = new Map(set.days?.map((day) => [day.date, day]));
  const except = new Set(set.except);
  const standing = holidaysBeforeRemovals({ ...set, days: [] });
  const isStanding = (date: string): boolean => standing(partsOf(parseDay(date)).year).has(parseDay(date));
  // A dated day can push a rule's observed day along, so a rule may close a date only beside the others.
  const withDated = holidaysBeforeRemovals(set);
  for (const date of remove) {
    const isHoliday =
      days.delete(date) || isStanding(date) || withDated(Number(date.slice(0, 4))).has(parseDay(date));
    if (!isHoliday) throw new BelfryError('input', `${date} is not a holiday in ${setTitle(set.name)}.`);
    // Noted for a dated day too, so that importing its file again does not close it.
    except.add(date);
  }
  for (const day of add) {
    const isRestored = except.delete(day.date) && (isStanding(day.date) || days.has(day.date));
    if (!isRestored) days.set(day.date, day);
  }
  return {
    ...withoutSnapshot(set),
    days:
      days.size > 0 ? [...days.values()].sort((one, other) => one.date.localeCompare(other.date)) : undefined,
    except: except.size > 0 ? [...except].sort() : undefined,
  };
}
