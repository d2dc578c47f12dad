import { DAY_MS, type Day } from '../model/time/day.ts';
import type { BusinessCalendar } from './business-calendar.ts';
import { adjustCursor, type Cursor, remaining } from './cursor.ts';
import type { Occurrence, Timetable } from './timetable.ts';

/** What a change of holidays does to a run, or to the `count` runs of one day that begin with it. */
export interface Move {
  /**
   * `merged`: it joins a run to come. `split`: it leaves a run that stays. `covered`: it joins a run that has
   * happened. `done`: it has happened, and will not again.
   */
  effect: 'moved' | 'merged' | 'split' | 'dropped' | 'added' | 'missed' | 'covered' | 'done';
  from: number | undefined;
  to: number | undefined;
  count: number;
}

type Shift = Omit<Move, 'effect'> & { slot: number };

const DAYS_BACK = 62;
const YEARS_AHEAD = 50;

/** The days that open or close: recent ones, and a year's worth from the first that is still to come. */
export function changedDays(before: BusinessCalendar, after: BusinessCalendar, today: Day): Day[] {
  const days: Day[] = [];
  let lastDay = today + YEARS_AHEAD * 366;
  for (let day = today - DAYS_BACK; day <= lastDay; day++) {
    if (before.isOpen(day) === after.isOpen(day)) continue;
    days.push(day);
    if (day >= today) lastDay = Math.min(lastDay, day + 364);
  }
  return days;
}

/** Runs whose nominal times stay as they are, a day at a time, so that a task of every second costs no more. */
function policyShifts(
  before: Timetable,
  after: Timetable,
  changed: readonly Day[],
  { through: nowMs, spent }: Cursor,
): Shift[] {
  const { zone, nominal } = before;
  const days = new Set(changed);
  const isClosedInEither = (day: Day): boolean => !before.calendar.isOpen(day) || !after.calendar.isOpen(day);
  // A set grows while it is walked, so this reaches the ends of each run of closed days.
  for (const day of days) for (const near of [day - 1, day + 1]) if (isClosedInEither(near)) days.add(near);
  // A day's times can fare differently on either side of the present hour, and of the last one spent. Days near
  // the present are all cut at those hours, since their times may share runs.
  const reaches = [before.reach(nowMs), after.reach(nowMs)];
  const turningPoints = [nowMs, ...new Map(spent.map((slot) => [zone.dayAt(slot), slot])).values()];
  return [...days].flatMap((day) => {
    if (before.landingDay(day) === after.landingDay(day)) return [];
    const afterMs = before.movable ? zone.startOf(day) - 1 : Math.max(nowMs, zone.startOf(day) - 1);
    const times = nominal?.summarize(afterMs, zone.startOf(day + 1) - 1);
    if (!times) return [];
    const shiftOf = ({ nominalAt: slot }: Occurrence, count: number): Shift => {
      const [from, to] = [before, after].map((timetable) => {
        const landing = timetable.landingDay(day);
        if (landing === undefined || landing === day) return landing === day ? slot : undefined;
        const at = zone.instantAt(zone.wallAt(slot) + (landing - day) * DAY_MS);
        return timetable.next(at - 1)?.at === at ? at : undefined;
      });
      return { slot, from, to, count };
    };
    const isNear = reaches.some(({ fromMs, untilMs }) => times.last.at >= fromMs && times.first.at < untilMs);
    const sameHours = (isNear ? turningPoints : []).map((ms) =>
      zone.instantAt(zone.wallAt(ms) + (day - zone.dayAt(ms)) * DAY_MS),
    );
    const lastSpent = spent.findLast((slot) => slot <= times.last.at) ?? afterMs;
    const cuts = [afterMs, ...sameHours, lastSpent, nowMs, times.last.at]
      .map((cut) => Math.min(Math.max(cut, afterMs), times.last.at))
      .sort((one, other) => one - other);
    return cuts.slice(1).flatMap((cut, index) => {
      const part = nominal?.summarize(cuts[index] ?? cut, cut);
      return part ? [shiftOf(part.first, part.count)] : [];
    });
  });
}

function businessDayShifts(before: Timetable, after: Timetable, changed: readonly Day[]): Shift[] {
  const [fromMs, untilMs] = [((changed[0] ?? 0) - 32) * DAY_MS, ((changed.at(-1) ?? 0) + 33) * DAY_MS];
  const [was, is] = [before, after].map(
    (timetable) => new Map([...timetable.between(fromMs, untilMs)].map(({ slot = 0, at }) => [slot, at])),
  );
  const slots = new Set([...(was?.keys() ?? []), ...(is?.keys() ?? [])]);
  return [...slots].map((slot) => ({ slot, from: was?.get(slot), to: is?.get(slot), count: 1 }));
}

/** What would become of a task's runs if the `changed` days changed at the instant `cursor.through`. */
export function movedRuns(
  cursor: Cursor,
  before: Timetable,
  after: Timetable,
  changed: readonly Day[],
): Move[] {
  const now = cursor.through;
  const { spent, missed } = adjustCursor(cursor, before, after);
  const [wasSpent, isSpent] = [new Set(cursor.spent), new Set(spent)];
  const isMissed = new Set(
    missed.flatMap(({ slot, nominalAt, merged = [] }) => [slot ?? nominalAt, ...merged]),
  );
  const effectOf = ({ slot, from, to }: Shift): Move['effect'] | undefined => {
    if (from === to || wasSpent.has(slot)) return undefined;
    if (isMissed.has(slot)) return 'missed';
    if (from === undefined || from <= now) {
      if (to === undefined || to <= now) return undefined;
      return isSpent.has(slot) ? 'done' : 'added';
    }
    if (to === undefined) return 'dropped';
    return to > now ? 'moved' : 'covered';
  };
  const shifts = before.nominal
    ? policyShifts(before, after, changed, cursor)
    : businessDayShifts(before, after, changed);
  const moves = shifts
    .toSorted((one, other) => one.slot - other.slot)
    .flatMap((shift) => {
      const effect = effectOf(shift);
      return effect ? [{ effect, from: shift.from, to: shift.to, count: shift.count }] : [];
    });
  return movesOfWholeRuns(moves, remaining(before, cursor), remaining(after, { spent }));
}

/** Several nominal times can share a run. This names each run once where it goes, and once where it comes. */
function movesOfWholeRuns(moves: Move[], before: Timetable, after: Timetable): Move[] {
  const [left, arrived, told] = [new Set<number>(), new Set<number>(), new Set<string>()];
  const isNews = (at: number | undefined, other: Timetable, named: Set<number>): boolean => {
    if (at === undefined || named.has(at) || other.next(at - 1)?.at === at) return false;
    named.add(at);
    return true;
  };
  return moves.flatMap((move): Move[] => {
    const { effect, from, to } = move;
    const key = `${effect} ${from} ${to}`;
    if (told.has(key)) return [];
    told.add(key);
    const leaves = effect !== 'added' && effect !== 'done' && isNews(from, after, left);
    const arrives = (effect === 'added' || effect === 'moved') && isNews(to, before, arrived);
    if (effect === 'moved' && leaves !== arrives) return [{ ...move, effect: leaves ? 'merged' : 'split' }];
    return leaves || arrives || effect === 'missed' || effect === 'done' ? [move] : [];
  });
}
