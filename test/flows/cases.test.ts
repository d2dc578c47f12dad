import { expect, test } from 'vitest';
import { describeShared } from '../support/each-database.ts';
import { createNight } from './night.ts';

const [MON, TUE, WED, THU, FRI] = [7, 8, 9, 10, 11].map((day) => `2030-01-${String(day).padStart(2, '0')}`);
const daily = (at, more = {}) => ({ daily: { at }, timezone: 'UTC', ...more });
const at = (date, time) => `${date}T${time}:00Z`;
const join = [{ name: 'A' }, { name: 'B' }, { name: 'C', after: ['A', 'B'] }];

async function nightWith(tasks, more = {}) {
  const night = await createNight();
  await night.apply({ tasks, ...more });
  return night;
}

describeShared('the cases that a stored flow run gets right', () => {
  test.each(['report', 'run-latest'])(
    'a scheduled task waits for one that has never run, and says so (%s)',
    async (missed) => {
      const night = await nightWith([
        { name: 'signoff' },
        { name: 'pay', after: 'signoff', missed, schedule: { once: at(MON, '10:00') } },
        { name: 'other', schedule: daily('11:00') },
      ]);
      await night.until(at(MON, '12:00'));
      expect(night.order()).toEqual(['other']);
      expect(await night.lastRun('pay')).toMatchObject({
        status: 'waiting',
        message: 'Waiting for "signoff", which has never run.',
      });
      expect(await night.why('pay')).toContain(`belfry run signoff --date ${MON}`);
      await night.request('signoff');
      expect(night.order()).toEqual(['other', 'signoff', 'pay']);
    },
  );

  test('three passes on one date do not mix', async () => {
    const night = await nightWith([
      { name: 'A' },
      { name: 'B', after: 'A' },
      { name: 'C', after: 'A' },
      { name: 'D', after: ['B', 'C'] },
    ]);
    night.play = ({ task }) => (task === 'B' ? 'hang' : 'done');
    for (const [outcome, runsOfD] of [
      ['done', 1],
      ['error', 1],
      ['done', 2],
    ]) {
      const before = night.datesOf('D').length;
      await night.request('A');
      expect(night.datesOf('D')).toHaveLength(before);
      await night.end('B', outcome);
      expect(night.datesOf('D')).toHaveLength(runsOfD);
    }
    const { rows } = await night.belfry.flows.list();
    expect(rows.map(({ status, isOpen }) => [status, isOpen])).toEqual([
      ['done', false],
      ['skipped', false],
      ['done', false],
    ]);
  });

  test('while one target hangs and its later times are skipped, the follower never starts', async () => {
    const night = await nightWith([
      { name: 'shops', schedule: { every: '1h', timezone: 'UTC' }, forEach: { targets: ['a', 'b'] } },
      { name: 'total', after: 'shops' },
    ]);
    night.play = ({ target }) => (target === 'b' ? 'hang' : 'done');
    await night.until(at(MON, '06:30'));
    expect(night.datesOf('total')).toEqual([]);
    expect((await night.belfry.flows.list()).rows.filter(({ isOpen }) => isOpen)).toHaveLength(2);
    await night.end('shops');
    expect(night.datesOf('total')).toEqual([MON]);
  });

  test('marking a run done after its rerun does not start the follower again', async () => {
    const night = await nightWith([{ name: 'A' }, { name: 'B', after: 'A' }]);
    night.play = ({ task }) => (task === 'A' && night.starts.length === 1 ? 'error' : 'done');
    const id = await night.request('A');
    expect(await night.statuses('A')).toEqual({ A: 'failed', B: 'blocked' });
    await night.act(night.belfry.runs.rerun({ id }));
    await night.act(night.belfry.runs.markDone({ id, reason: 'Checked' }));
    expect(night.order()).toEqual(['A', 'A', 'B']);
  });

  test('a rerun downstream repeats a join on the other branch as it stands', async () => {
    const night = await nightWith(join);
    const id = await night.request('A');
    await night.request('B');
    await expect(night.belfry.runs.rerun({ id, yes: true })).rejects.toMatchObject({
      kind: 'question',
      message: /done: C/,
    });
    await night.act(night.belfry.runs.rerun({ id, yes: true, beneath: 'downstream' }));
    expect(night.order()).toEqual(['A', 'B', 'C', 'A', 'C']);
  });

  test.each(['before', 'after'])(
    'a join that is suspended while A ends, and active again %s B ends, runs once',
    async (when) => {
      const night = await nightWith(join);
      const activate = () => night.act(night.belfry.tasks.activate({ names: ['C'] }));
      await night.belfry.tasks.suspend({ names: ['C'] });
      await night.request('A');
      if (when === 'before') await activate();
      await night.request('B');
      if (when === 'after') {
        expect(night.order()).toEqual(['A', 'B']);
        await activate();
      }
      expect(night.order()).toEqual(['A', 'B', 'C']);
    },
  );

  test('taking a need out of "after" lets the waiting step go', async () => {
    const night = await nightWith(join);
    await night.request('A');
    await night.act(night.edit('C', { after: ['A'] }));
    expect(night.order()).toEqual(['A', 'C']);
  });

  test("Tuesday's success frees Tuesday's follower, and Monday's still waits with its alarm", async () => {
    const night = await nightWith([
      { name: 'A', schedule: daily('09:00') },
      { name: 'B', schedule: daily('10:00'), after: 'A' },
    ]);
    night.play = ({ task, date }) => (task === 'A' && date === MON ? 'error' : 'done');
    await night.until(at(TUE, '11:00'));
    expect(night.datesOf('B')).toEqual([TUE]);
    expect(await night.statuses('B', MON)).toEqual({ B: 'blocked' });
    expect(await night.alarms()).toEqual([`A error ${MON}`, `B waiting ${MON}`]);
    night.play = () => 'done';
    await night.act(night.belfry.runs.rerun({ id: night.starts[0].id }));
    expect(night.datesOf('B')).toEqual([TUE, MON]);
    expect(await night.alarms()).toEqual([]);
  });

  test("a task after a suspended one waits, and does not run on last week's success", async () => {
    const night = await nightWith([
      { name: 'A', schedule: daily('09:00') },
      { name: 'B', schedule: daily('10:00'), after: 'A' },
    ]);
    await night.until(at(MON, '11:00'));
    expect(await night.belfry.tasks.suspend({ names: ['A'] })).toMatchObject({ awaitedBy: ['B'] });
    await night.until(at(WED, '11:00'));
    expect(night.datesOf('B')).toEqual([MON]);
    expect(await night.why('B')).toContain(`Waiting for "A" for ${TUE}, which is suspended.`);
    await night.request('A', { date: TUE });
    await night.act(night.belfry.flows.skip({ task: 'A', date: WED, reason: 'No data' }));
    expect(night.datesOf('B')).toEqual([MON, TUE, WED]);
  });

  test('after four days away, a slower follower runs for all four dates, in order', async () => {
    const night = await nightWith([
      { name: 'A', schedule: daily('09:00'), missed: 'run-all' },
      { name: 'B', after: 'A' },
    ]);
    night.play = ({ task }) => (task === 'B' ? 'hang' : 'done');
    await night.returnAt(at(THU, '12:00'));
    for (const _ of [MON, TUE, WED, THU]) {
      expect(night.running).toHaveLength(1);
      await night.end('B');
    }
    expect(night.datesOf('B')).toEqual([MON, TUE, WED, THU]);
  });

  test('a follower that became due while the last Doer drained runs when another comes', async () => {
    const night = await nightWith([{ name: 'A' }, { name: 'B', after: 'A' }]);
    night.play = ({ task }) => (task === 'A' ? 'hang' : 'done');
    await night.request('A');
    night.isDraining = true;
    await night.end('A');
    await night.until(at(MON, '00:30'));
    expect(night.order()).toEqual(['A']);
    night.isDraining = false;
    await night.returnAt(at(MON, '01:00'));
    expect(night.order()).toEqual(['A', 'B']);
  });

  test.each([false, true])(
    'a one-sided holiday skips a join with an alarm, unless the need is optional (%s)',
    async (optional) => {
      const night = await nightWith(
        [
          { name: 'A', schedule: daily('09:00', { timezone: 'America/New_York' }) },
          {
            name: 'B',
            schedule: daily('09:00', { timezone: 'Europe/London', holidays: 'LDN', onHoliday: 'skip' }),
          },
          { name: 'C', after: ['A', { task: 'B', optional }] },
        ],
        { holidaySets: [{ name: 'LDN', days: [TUE] }] },
      );
      await night.until(at(THU, '00:00'));
      expect(night.datesOf('C')).toEqual(optional ? [MON, TUE, WED] : [MON, WED]);
      expect(await night.alarms()).toEqual(optional ? [] : [`C unplanned ${TUE}`]);
    },
  );

  test("Tuesday's task runs on Monday's join of a weekly and a daily task", async () => {
    const night = await nightWith([
      { name: 'A', schedule: { weekly: { days: ['mon'], at: '08:00' }, timezone: 'UTC' } },
      { name: 'B', schedule: daily('09:00') },
      { name: 'C', after: ['A', 'B'] },
      { name: 'D', after: 'C', schedule: { weekly: { days: ['tue'], at: '12:00' }, timezone: 'UTC' } },
    ]);
    night.play = ({ task }) => (task === 'C' ? 'hang' : 'done');
    await night.until(at(TUE, '13:00'));
    expect(night.datesOf('D')).toEqual([]);
    await night.end('C');
    expect([night.datesOf('C'), night.datesOf('D'), await night.alarms()]).toEqual([[MON], [TUE], []]);
  });

  test('a follower that waits for a lock raises an alarm within a day', async () => {
    const night = await nightWith([
      { name: 'hog', lock: 'db' },
      { name: 'A' },
      { name: 'B', after: 'A', lock: 'db' },
    ]);
    night.play = ({ task }) => (task === 'hog' ? 'hang' : 'done');
    await night.request('hog');
    await night.request('A');
    await night.until(at(MON, '23:00'));
    expect(await night.alarms()).toEqual([`B waiting ${MON}`]);
    await night.end('hog');
    expect(await night.alarms()).toEqual([]);
  });

  test.each([[[]], [[{ name: 'B', after: 'A' }]]])(
    'five missed days are one record, whose dates a person chooses (%j)',
    async (followers) => {
      const night = await nightWith([{ name: 'A', schedule: daily('09:00') }, ...followers]);
      await night.returnAt(at(FRI, '12:00'));
      const [{ id, count }, ...others] = await night.runs('A');
      expect([count, others]).toEqual([5, []]);
      expect(await night.belfry.runs.dates({ id })).toEqual([MON, TUE, WED, THU, FRI]);
      await night.act(night.belfry.runs.rerun({ id, dates: [TUE] }));
      await night.act(night.belfry.runs.markDone({ id, dates: [WED], reason: 'By hand' }));
      expect(await night.alarms()).toHaveLength(1);
      await night.act(night.belfry.runs.rerun({ id }));
      expect(night.datesOf('A')).toEqual([TUE, MON, THU, FRI]);
      expect(night.datesOf('B')).toEqual(followers.length > 0 ? [TUE, WED, MON, THU, FRI] : []);
      expect(await night.alarms()).toEqual([]);
      await expect(night.belfry.runs.rerun({ id })).rejects.toMatchObject({ kind: 'question' });
    },
  );

  test('what maintenance passed over is made up for in order, each once', async () => {
    const night = await nightWith([
      { name: 'A', schedule: daily('09:00') },
      { name: 'B', schedule: daily('10:00'), after: 'A' },
      { name: 'C', after: 'B' },
    ]);
    await night.belfry.maintenance.start({ until: at(TUE, '11:00'), reason: 'Upgrade' });
    await night.returnAt(at(TUE, '12:00'));
    await night.request('A', { date: MON });
    const [[a], [b]] = [await night.runs('A'), await night.runs('B')];
    await night.act(night.belfry.runs.rerun({ id: b.id }));
    await night.act(night.belfry.runs.rerun({ id: a.id }));
    expect(night.starts.map(({ task, date }) => `${task} ${date}`)).toEqual(
      [MON, TUE].flatMap((date) => ['A', 'B', 'C'].map((task) => `${task} ${date}`)),
    );
  });
});
