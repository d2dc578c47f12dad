import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adjustCursor, remaining } from '../../src-main/schedule/cursor.ts';
import { changedDays, movedRuns } from '../../src-main/schedule/moved-runs.ts';
import { DAY, ms, shown, timetableOf } from './support.ts';

/** The runs to come, as a reader of the table of moves would work them out. */
function afterMoves(runs: string[], moves) {
  const left = [...runs];
  for (const { effect, from, to, count } of moves) {
    const at = from === undefined ? -1 : left.indexOf(shown(from));
    if (!['added', 'split', 'done'].includes(effect) && at >= 0) left.splice(at, count);
    if (!['moved', 'added', 'split'].includes(effect)) continue;
    left.push(shown(to), ...(count > 1 ? [shown(to).replace('09:00', '15:00')] : []));
  }
  return left.sort();
}

/** A task from `start` to `end`, as a Doer would run it, while the closed days change at given instants. */
function live(schedule, start, end, closed, ...changes) {
  let timetable = timetableOf(schedule, closed);
  let cursor = { through: ms(start), spent: [], since: ms(start) };
  const [records, previews] = [[], []];
  const runUntil = (through) => {
    const view = remaining(timetable, cursor);
    const runs = [...view.between(cursor.through + 1, through + 1)];
    expect(view.summarize(cursor.through, through)?.count ?? 0).toBe(runs.length);
    records.push(...runs.map((run) => ({ ...run, status: 'ran' })));
    cursor = { ...cursor, through };
  };
  for (const [when, nowClosed] of changes) {
    runUntil(ms(when));
    const after = timetableOf(schedule, nowClosed);
    const { spent, missed } = adjustCursor(cursor, timetable, after);
    const changed = changedDays(timetable.calendar, after.calendar, Math.floor(cursor.through / DAY));
    const moves = movedRuns(cursor, timetable, after, changed);
    const effects = moves.map(({ effect }) => effect);
    const toCome = (times, held) =>
      [...remaining(times, held).between(cursor.through + 1, ms(end))].map(({ at }) => shown(at));
    const planned = toCome(after, { spent });
    // What is missed may be only one of the nominal times that a run stood for.
    const told = moves.filter(({ effect, from }) => effect !== 'missed' || !planned.includes(shown(from)));
    expect(afterMoves(toCome(timetable, cursor), told)).toEqual(planned);
    expect(effects.includes('missed')).toBe(missed.length > 0);
    previews.push(...effects);
    records.push(...missed.map((run) => ({ ...run, status: 'missed' })));
    [timetable, cursor] = [after, { ...cursor, spent }];
  }
  runUntil(ms(end));
  return {
    records,
    previews,
    history: records.map(
      (run) => `${run.status} ${shown(run.at).slice(5, 10)} for ${run.businessDate.slice(5)}`,
    ),
  };
}

const FIRST = { monthly: { day: 1, at: '09:00' }, onHoliday: 'previous' };
const PERIOD = ['2029-12-20', '2030-01-20'];

test('a run that happened early does not happen again when the holiday is removed', () => {
  const { history, previews } = live(FIRST, ...PERIOD, ['2030-01-01'], ['2029-12-31 12:00', []]);
  expect(history).toEqual(['ran 12-31 for 01-01']);
  expect(previews).toEqual(['done']);
});

test('nor after the holiday comes and goes again', () => {
  const changes = [
    ['2029-12-31 12:00', []],
    ['2029-12-31 13:00', ['2030-01-01']],
    ['2029-12-31 14:00', []],
  ];
  expect(live(FIRST, ...PERIOD, ['2030-01-01'], ...changes).history).toEqual(['ran 12-31 for 01-01']);
});

test('a task made after the early time has not had that run, and gets it back', () => {
  const { history } = live(FIRST, '2029-12-31 10:00', '2030-01-20', ['2030-01-01'], ['2029-12-31 12:00', []]);
  expect(history).toEqual(['ran 01-01 for 01-01']);
});

test('a run moved into the past is missed', () => {
  expect(live(FIRST, ...PERIOD, [], ['2029-12-31 12:00', ['2030-01-01']]).history).toEqual([
    'missed 12-31 for 01-01',
  ]);
});

test('a run waiting for the next business day is missed if its own day opens too late', () => {
  const { history } = live(
    { ...FIRST, onHoliday: 'next' },
    ...PERIOD,
    ['2030-01-01'],
    ['2030-01-01 12:00', []],
  );
  expect(history).toEqual(['missed 01-01 for 01-01']);
});

test('closing a day whose run has happened does not run it again the next day', () => {
  const { history } = live(
    { ...FIRST, onHoliday: 'next' },
    ...PERIOD,
    [],
    ['2030-01-01 12:00', ['2030-01-01']],
  );
  expect(history).toEqual(['ran 01-01 for 01-01']);
});

test("tomorrow's daily run merges into today's without being missed, and comes back if tomorrow opens", () => {
  const daily = [{ daily: { at: '09:00' }, onHoliday: 'previous' }, '2029-12-31', '2030-01-02', []];
  const close = ['2029-12-31 12:00', ['2030-01-01']];
  expect(live(...daily, close)).toMatchObject({ history: ['ran 12-31 for 12-31'], previews: ['covered'] });
  expect(live(...daily, close, ['2029-12-31 13:00', []]).history).toEqual([
    'ran 12-31 for 12-31',
    'ran 01-01 for 01-01',
  ]);
});

test('a move that makes one run of two, or two of one, says so once', () => {
  const daily = [{ daily: { at: '09:00' }, onHoliday: 'previous' }, '2030-01-01', '2030-01-10', []];
  const { previews } = live(...daily, ['2030-01-01 12:00', ['2030-01-04']], ['2030-01-01 13:00', []]);
  expect(previews).toEqual(['merged', 'split']);
});

test('the last business day runs once a month, though holidays change which day that is', () => {
  const last = [{ monthly: { businessDay: -1, at: '18:00' } }, '2029-12-20', '2030-01-20'];
  expect(live(...last, ['2029-12-31'], ['2029-12-30 12:00', []]).history).toEqual(['ran 12-28 for 12-28']);
  expect(live(...last, [], ['2029-12-30 12:00', ['2029-12-31']]).history).toEqual(['missed 12-28 for 12-28']);
});

const [START, END] = ['2030-01-10', '2030-03-20'];
const dayAt = (index) => shown(ms('2030-01-26') + index * DAY).slice(0, 10);
const closedDays = fc.subarray(Array.from({ length: 14 }, (_, index) => dayAt(index)));
const changes = fc
  .array(
    fc.tuple(
      fc.integer({ min: 0, max: 13 }),
      fc.constantFrom('03:00', '09:00', '12:00', '20:00'),
      closedDays,
    ),
    { minLength: 1, maxLength: 6 },
  )
  .map((list) =>
    list
      .map(([day, time, closed]) => [`${dayAt(day)} ${time}`, closed])
      .sort(([one], [other]) => one.localeCompare(other)),
  );
const at = fc.constantFrom('09:00', ['09:00', '15:00']);

test('through any changes, no nominal time runs twice, and each is run, merged or missed', () => {
  const days = fc.subarray([28, 29, 30, 31, 1, 2, 3, 4, 5, 6], { minLength: 1 });
  const schedules = fc.record({
    monthly: fc.record({ day: days, at }),
    onHoliday: fc.constantFrom('previous', 'next'),
  });
  fc.assert(
    fc.property(schedules, closedDays, changes, (schedule, closed, edits) => {
      const { records } = live(schedule, START, END, closed, ...edits);
      const identities = records.map((run) => run.nominalAt);
      expect(new Set(identities).size).toBe(identities.length);
      // What a moved run stood for has happened; what a day's own run covered may yet come back.
      const carried = records.filter((run) => run.at !== run.nominalAt).flatMap((run) => run.merged ?? []);
      expect(
        carried.filter(
          (nominal) =>
            identities.includes(nominal) &&
            records.find((run) => run.nominalAt === nominal).at >
              records.find((run) => run.at !== run.nominalAt && run.merged?.includes(nominal)).at,
        ),
      ).toEqual([]);

      const accounted = new Set(records.flatMap((run) => [run.nominalAt, ...(run.merged ?? [])]));
      const closedAt = (time) => edits.findLast(([when]) => ms(when) < time)?.[1] ?? closed;
      const vanished = [...timetableOf(schedule).nominal.between(ms(START), ms(END))].filter(
        (run) =>
          !accounted.has(run.at) &&
          timetableOf(schedule, closedAt(run.at)).landingDay(Math.floor(run.at / DAY)) ===
            Math.floor(run.at / DAY),
      );
      expect(vanished).toEqual([]);
    }),
    { seed: 3, numRuns: 600 },
  );
}, 120_000);

test('through any changes, a business-day schedule has exactly one record for each month and time', () => {
  const schedules = fc.record({ monthly: fc.record({ businessDay: fc.constantFrom(1, 3, -1, -2), at }) });
  fc.assert(
    fc.property(schedules, closedDays, changes, (schedule, closed, edits) => {
      const slots = live(schedule, START, END, closed, ...edits).records.map((run) => run.slot);
      const expected = [...timetableOf(schedule).between(ms(START), ms(END))].map((run) => run.slot);
      expect(slots.toSorted()).toEqual(expected.toSorted());
    }),
    { seed: 4, numRuns: 200 },
  );
}, 120_000);
