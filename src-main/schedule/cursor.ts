import { type Span, timesOutside } from './times-outside.ts';
import { joinSummaries, type Occurrence, summaryOf, type Timetable } from './timetable.ts';

/** How far a task's planned times have been dealt with. */
export interface Cursor {
  /** Every planned time at or before this instant is accounted for. */
  through: number;
  /** The runs that are accounted for although holidays now put them later: each one's `slot`, or nominal time. */
  spent: readonly number[];
  /** When the task was created or last activated. Planned times up to then were passed over, not run. */
  since?: number;
  /** After a step back of the clock: the spans beyond `through` whose times have had their runs. */
  taken?: readonly Span[] | null;
}

function slotsOf({ slot, nominalAt, merged = [] }: Occurrence): number[] {
  return slot === undefined ? [nominalAt, ...merged] : [slot];
}

/** The run that is left once some of its nominal times are taken away. */
function without(run: Occurrence, gone: ReadonlySet<number>, timetable: Timetable): Occurrence | undefined {
  const slots = slotsOf(run);
  const [nominalAt, ...merged] = slots.filter((slot) => !gone.has(slot));
  if (nominalAt === undefined) return undefined;
  if (merged.length + 1 === slots.length) return run;
  const left = { at: run.at, nominalAt, businessDate: timetable.businessDateAt(nominalAt) };
  return merged.length > 0 ? { ...left, merged } : left;
}

/** A timetable less the runs that the cursor has spent or taken. */
export function remaining(whole: Timetable, cursor: Pick<Cursor, 'spent' | 'taken'>): Timetable {
  const timetable = cursor.taken ? { ...whole, ...timesOutside(whole, cursor.taken) } : whole;
  if (cursor.spent.length === 0) return timetable;
  const spent = new Set(cursor.spent);
  const untouchedFrom = timetable.reach(cursor.spent.reduce((one, other) => Math.max(one, other))).untilMs;
  function* between(fromMs: number, untilMs: number): Iterable<Occurrence> {
    for (const run of timetable.between(fromMs, untilMs)) {
      const left = without(run, spent, timetable);
      if (left) yield left;
    }
  }
  return {
    ...timetable,
    between,
    next(afterMs) {
      for (const run of between(Math.floor(afterMs) + 1, Infinity)) return run;
      return undefined;
    },
    summarize: (afterMs, throughMs) =>
      joinSummaries(
        summaryOf(between(Math.floor(afterMs) + 1, Math.floor(Math.min(throughMs, untouchedFrom)) + 1)),
        timetable.summarize(Math.max(afterMs, untouchedFrom), throughMs),
      ),
  };
}

/**
 * A later day's time that merges into a day's own run has not happened early: that run was due anyway. It is
 * covered while its day stays closed, and runs if the day opens again.
 */
function isOnlyCovered(slot: number, run: Occurrence, through: number): boolean {
  return run.at === run.nominalAt && run.slot === undefined && slot > through;
}

/**
 * Carries a cursor over a change of holidays. `spent` is the cursor's new list, which keeps a run that has
 * happened from happening again. `missed` holds the runs that were still to come, and are now in the past.
 */
export function adjustCursor(
  cursor: Cursor,
  before: Timetable,
  after: Timetable,
): { spent: number[]; missed: Occurrence[] } {
  if (!before.movable && !after.movable) return { spent: [], missed: [] };
  const { through, since = -Infinity } = cursor;
  const reaches = [before.reach(through), after.reach(through)];
  const fromMs = Math.min(...reaches.map((reach) => reach.fromMs));
  const untilMs = Math.max(...reaches.map((reach) => reach.untilMs));

  const done = new Set(cursor.spent);
  const toCome = new Set<number>();
  for (const run of remaining(before, cursor).between(fromMs, untilMs)) {
    for (const slot of slotsOf(run)) {
      if (run.at > through) toCome.add(slot);
      else if (run.at <= since) continue;
      else if (isOnlyCovered(slot, run, through)) toCome.add(slot);
      else done.add(slot);
    }
  }

  const missed: Occurrence[] = [];
  const spent = new Set([...done].filter((slot) => slot >= fromMs));
  for (const run of after.between(fromMs, untilMs)) {
    const isCovered = (slot: number): boolean => isOnlyCovered(slot, run, through);
    const slots = slotsOf(run);
    if (run.at <= through) {
      const lost = without(run, new Set(slots.filter((slot) => !toCome.has(slot) || isCovered(slot))), after);
      if (lost) missed.push(lost);
      for (const slot of lost ? slotsOf(lost) : []) done.add(slot);
    }
    for (const slot of slots.filter((each) => done.has(each))) {
      // The list needs only what `through` no longer vouches for.
      if (run.at > since && run.at <= through && !isCovered(slot)) spent.delete(slot);
      else spent.add(slot);
    }
  }
  return { spent: [...spent].sort((one, other) => one - other), missed };
}
