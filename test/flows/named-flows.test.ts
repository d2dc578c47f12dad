import { expect, test } from 'vitest';
import { systemWork } from '../../src-main/notify/system-work.ts';
import { describeShared } from '../support/each-database.ts';
import { createNight } from './night.ts';

const [MON, TUE, WED] = ['2030-01-07', '2030-01-08', '2030-01-09'];
const at = (date, time) => `${date}T${time}:00Z`;
const daily = { daily: { at: '09:00' }, timezone: 'UTC' };
const steps = [{ name: 'a' }, { name: 'b', after: 'a' }, { name: 'c', after: 'b' }];

async function nightWith(flow = {}, tasks = []) {
  const night = await createNight();
  await night.apply({ flows: [{ name: 'f', steps, ...flow }], tasks });
  return night;
}

const hanging =
  (name) =>
  ({ task }) =>
    task === name ? 'hang' : 'done';

describeShared('a named flow', () => {
  test('has a run that lasts as long as its steps, and what comes after it waits for them all', async () => {
    const night = await nightWith({}, [{ name: 'later', after: 'f' }]);
    night.play = hanging('f/b');
    const id = await night.request('f');
    expect(await night.belfry.runs.get({ id })).toMatchObject({ status: 'started', doer: null });
    await night.end('f/b', 'error');
    expect(await night.belfry.runs.get({ id })).toMatchObject({
      status: 'error',
      message: 'Its step "f/b" is not done.',
    });
    expect(await night.alarms()).toEqual([`f/b error ${MON}`]);
    await night.act(night.belfry.runs.rerun({ id, beneath: 'only' }));
    await night.end('f/b');
    expect(night.order()).toEqual(['f/a', 'f/b', 'f/b', 'f/c', 'later']);
    expect((await night.runs('f')).map(({ status }) => status)).toEqual(['error', 'done']);
  });

  test('that is killed ends its running steps and skips the rest, and a rerun goes on from there', async () => {
    const night = await nightWith();
    night.play = hanging('f/b');
    const id = await night.request('f');
    await night.act(night.belfry.runs.kill({ id }));
    expect(await night.statuses('f')).toEqual({ a: 'done', b: 'failed', c: 'skipped' });
    expect([(await night.lastRun('f')).status, await night.alarms()]).toEqual(['killed', []]);
    night.play = () => 'done';
    await night.act(night.belfry.runs.rerun({ id, beneath: 'only' }));
    expect(night.order()).toEqual(['f/a', 'f/b', 'f/b', 'f/c']);
  });

  test('that is suspended finishes the pass that it has begun', async () => {
    const night = await nightWith({ schedule: daily });
    night.play = hanging('f/a');
    await night.until(at(MON, '10:00'));
    await night.act(night.belfry.tasks.suspend({ names: ['f'] }));
    await night.end('f/a');
    await night.until(at(WED, '10:00'));
    expect(night.order()).toEqual(['f/a', 'f/b', 'f/c']);
  });

  test('skips a scheduled pass while one for the same date is live, but not one for the next date', async () => {
    const night = await nightWith({ schedule: { every: '4h', timezone: 'UTC' } });
    night.play = hanging('f/b');
    await night.until(at(TUE, '01:00'));
    expect(night.datesOf('f/a')).toEqual([MON, TUE]);
    expect((await night.belfry.flows.list({ date: MON })).rows.filter(({ isOpen }) => isOpen)).toHaveLength(
      2,
    );
    await night.end('f/b');
    expect(night.datesOf('f/b')).toEqual([MON, TUE]);
  });

  test('that is skipped in advance runs nothing, and one that failed can be dismissed', async () => {
    const night = await nightWith({ schedule: daily, deadline: '12:00' });
    await night.belfry.flows.skip({ task: 'f', date: MON, reason: 'Closed' });
    await night.until(at(MON, '13:00'));
    expect([night.order(), await night.alarms()]).toEqual([[], []]);
    expect(await night.belfry.flows.get({ name: 'f' })).toMatchObject({
      status: 'skipped',
      reason: 'Skipped by owner: Closed.',
    });
    night.play = ({ task }) => (task === 'f/b' ? 'error' : 'done');
    await night.until(at(TUE, '10:00'));
    await night.act(night.belfry.flows.skip({ task: 'f', reason: 'Given up' }));
    expect(await night.belfry.flows.get({ name: 'f' })).toMatchObject({ status: 'skipped', isOpen: false });
    expect(night.order()).toEqual(['f/a', 'f/b']);
  });

  test('that was missed runs whole when it is rerun, and not at all when it is marked done', async () => {
    const night = await nightWith({ schedule: daily });
    await night.returnAt(at(TUE, '12:00'));
    const { id } = await night.lastRun('f');
    await night.act(night.belfry.runs.markDone({ id, dates: [MON], reason: 'By hand' }));
    expect(night.order()).toEqual([]);
    await night.act(night.belfry.runs.rerun({ id }));
    expect(night.starts.map(({ task, date }) => [task, date])).toEqual(
      steps.map(({ name }) => [`f/${name}`, TUE]),
    );
    expect(await night.alarms()).toEqual([]);
  });

  test('takes an edit in mid-run: a changed job, a new step, and a step that is gone', async () => {
    const night = await nightWith();
    night.play = hanging('f/a');
    await night.request('f');
    const edited = [
      { name: 'a' },
      { name: 'new', after: 'a' },
      { name: 'c', after: 'new', job: { command: 'false' } },
    ];
    await night.apply({ flows: [{ name: 'f', steps: edited }] });
    await night.end('f/a');
    expect(night.order()).toEqual(['f/a', 'f/new', 'f/c']);
    expect([(await night.lastRun('f/c')).revision, (await night.lastRun('f')).status]).toEqual([2, 'done']);
  });

  test('asks which of several waiting dates a step is to run for when it is activated', async () => {
    const night = await nightWith({ schedule: daily });
    const { tasks } = night.belfry;
    await tasks.suspend({ names: ['f/b'] });
    await night.until(at(WED, '10:00'));
    expect(await night.alarms()).toEqual([`f/b waiting ${TUE}`]);
    await expect(tasks.activate({ names: ['f/b'] })).rejects.toMatchObject({
      kind: 'question',
      message: expect.stringContaining(`${MON}, ${TUE}, ${WED}`),
    });
    await night.act(tasks.activate({ names: ['f/b'], dates: [MON, WED] }));
    expect([night.datesOf('f/b'), night.datesOf('f/c').sort(), await night.alarms()]).toEqual([
      [MON, WED],
      [MON, TUE, WED],
      [],
    ]);
  });

  test('keeps unfinished flow runs, and the record behind oncePerDate, at any age', async () => {
    const night = await nightWith({
      schedule: { ...daily, end: WED },
      steps: [{ name: 'a' }, { name: 'pay', after: 'a', oncePerDate: true }],
    });
    night.play = ({ task, date }) =>
      task === 'f/a' && date === TUE && night.starts.length < 4 ? 'error' : 'done';
    await night.until(at(WED, '10:00'));
    await night.belfry.alarms.acknowledge({ all: true });
    await night.returnAt('2032-01-01T00:00:00Z');
    for await (const _ of systemWork(night.db, 'retention'));
    await expect(night.belfry.flows.get({ name: 'f', date: MON })).rejects.toMatchObject({
      kind: 'not-found',
    });
    await expect(night.request('f/pay', { date: MON })).rejects.toThrow('runs once for each date');
    await night.act(night.belfry.runs.rerun({ id: (await night.lastRun('f/a', { businessDate: TUE })).id }));
    expect(night.datesOf('f/pay')).toEqual([MON, WED, TUE]);
  });
});

describeShared('saving flows', () => {
  test('a circle, also through a flow, and an unknown step are refused with their place, and nothing is saved', async () => {
    const night = await createNight();
    const file = (after) => `tasks:\n  - { name: x, after: f, job: { command: "true" } }
flows:\n  - name: f\n    steps:\n      - { name: a, after: ${after}, job: { command: "true" } }\n      - { name: b, after: a, job: { command: "true" } }`;
    await expect(night.apply(file('b'))).rejects.toThrow(/tasks.yaml:6.*for ever: f\/. → f\/. → f\//);
    await expect(night.apply(file('x'))).rejects.toThrow(/tasks.yaml:\d.*for ever/);
    await expect(night.apply(file('nope'))).rejects.toThrow(/tasks.yaml:6.*no task named "nope"/);
    expect((await night.belfry.tasks.list()).rows).toEqual([]);
  });
});
