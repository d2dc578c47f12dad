import { expect, test } from 'vitest';
import { describeShared } from '../support/each-database.ts';
import { createNight } from './night.ts';

const MON = '2030-01-07';
const TUE = '2030-01-08';
const daily = (at) => ({ daily: { at }, timezone: 'UTC' });
const weekly = (day) => ({ weekly: { days: [day], at: '06:00' }, timezone: 'UTC' });
const at = (date, time) => `${date}T${time}:00Z`;

async function nightWith(content) {
  const night = await createNight();
  await night.apply(content);
  return night;
}

describeShared('the finer rules of flows', () => {
  test("a flow's step is not taken if its only need, outside the flow, was not taken", async () => {
    const night = await nightWith({
      tasks: [
        { name: 'check', schedule: daily('09:00') },
        { name: 'repair', after: { task: 'check', on: 'failed' } },
      ],
      flows: [{ name: 'eod', schedule: daily('10:00'), steps: [{ name: 'repost', after: 'repair' }] }],
    });
    await night.until(at(MON, '11:00'));
    expect(night.order()).toEqual(['check']);
    expect(await night.statuses('eod')).toMatchObject({ repost: 'skipped' });
  });

  test('notBefore holds early passes, and does not put later ones off until tomorrow', async () => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: daily(['06:00', '12:00']) },
        { name: 'B', after: 'A', notBefore: '09:00' },
      ],
    });
    await night.until(at(MON, '08:59'));
    expect(night.order()).toEqual(['A']);
    await night.until(at(MON, '12:00'));
    expect(night.order()).toEqual(['A', 'B', 'A', 'B']);
  });

  test('oncePerDate repeats no target that was done in a fan-out that failed', async () => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: daily(['06:00', '12:00', '18:00']) },
        { name: 'pay', after: 'A', oncePerDate: true, forEach: { targets: ['x', 'y'] } },
      ],
    });
    night.play = ({ target }) => (target === 'x' ? 'error' : 'done');
    await night.until(at(MON, '07:00'));
    await night.act(night.belfry.runs.rerun({ id: night.starts[0].id, beneath: 'downstream', yes: true }));
    night.play = () => 'done';
    await night.until(at(MON, '13:00'));
    expect(await night.statuses('A')).toEqual({ A: 'done', pay: 'done' });
    await night.until(at(MON, '19:00'));
    expect(night.starts.flatMap(({ target }) => target || []).sort()).toEqual(['x', 'x', 'x', 'y']);
  });

  test('a follower of an optional join is planned only where the join is', async () => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: weekly('mon') },
        { name: 'B', schedule: daily('07:00') },
        { name: 'join', after: ['A', 'B'] },
        { name: 'C', after: { task: 'join', optional: true } },
        { name: 'D', schedule: daily('12:00'), after: 'C' },
      ],
    });
    await night.until(at(TUE, '13:00'));
    expect(night.datesOf('C')).toEqual([MON]);
    expect(night.datesOf('D')).toEqual([MON, TUE]);
  });

  test.each(['07:00', '12:00'])('a need on a join that has had no date yet is met (%s)', async (time) => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: weekly('fri') },
        { name: 'B', schedule: daily('07:00') },
        { name: 'join', after: ['A', 'B'] },
        { name: 'D', schedule: daily(time), after: 'join' },
      ],
    });
    await night.until(at(TUE, '13:00'));
    expect(night.datesOf('D')).toEqual([MON, TUE]);
  });

  test('a blocked step meets "ended" though one of its starters is not planned', async () => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: weekly('fri') },
        { name: 'B', schedule: daily('07:00') },
        { name: 'either', after: ['A', 'B'], onAny: true },
        { name: 'tidy', after: { task: 'either', on: 'ended' } },
      ],
    });
    night.play = ({ task }) => (task === 'B' ? 'error' : 'done');
    await night.until(at(MON, '08:00'));
    expect(night.order()).toEqual(['B', 'tidy']);
  });

  test('oncePerDate leaves out a held step once another pass has done its work', async () => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: daily('06:00') },
        { name: 'pay', after: 'A', oncePerDate: true },
        { name: 'C', after: 'pay' },
      ],
    });
    await night.act(night.belfry.flows.hold({ task: 'pay', date: MON, reason: 'Not yet' }));
    await night.until(at(MON, '07:00'));
    await night.request('A');
    expect(night.order()).toEqual(['A', 'A', 'pay', 'C', 'C']);
  });

  test("a flow's step runs though its only need, which is optional, is unplanned", async () => {
    const steps = [
      { name: 'weekly', after: 'A' },
      { name: 'close', after: { task: 'weekly', optional: true } },
    ];
    const night = await nightWith({
      tasks: [{ name: 'A', schedule: weekly('fri') }],
      flows: [{ name: 'eod', schedule: daily('10:00'), steps }],
    });
    await night.until(at(MON, '11:00'));
    expect(night.order()).toEqual(['eod/close']);
  });

  test('after an activation, a date that one starter lacks keeps its place in the queue', async () => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: weekly('tue') },
        { name: 'B', schedule: daily('07:00') },
        { name: 'C', after: [{ task: 'A', optional: true }, 'B'], suspended: true },
      ],
    });
    await night.until(at(TUE, '08:00'));
    await night.act(night.belfry.tasks.activate({ names: ['C'], dates: 'all' }));
    expect(night.datesOf('C')).toEqual([MON, TUE]);
  });

  test('a step that was left out stays so, like one that is done', async () => {
    const night = await nightWith({
      tasks: [
        { name: 'A', schedule: daily('06:00') },
        { name: 'handler', after: { task: 'A', on: 'failed' }, onlyOn: { weekly: { days: ['fri'] } } },
        { name: 'C', after: 'handler', notBefore: '09:00' },
      ],
    });
    night.play = ({ task }) => (task === 'A' ? 'error' : 'done');
    await night.until(at(MON, '07:00'));
    await night.act(night.belfry.runs.markDone({ id: night.starts[0].id, reason: 'Done by hand' }));
    await night.until(at(MON, '10:00'));
    expect(night.order()).toEqual(['A', 'C']);
  });
});
