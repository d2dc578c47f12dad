import { beforeAll, expect, test } from 'vitest';
import { setClock } from '../support/clock.ts';
import { createFirm, type Firm, timesIn } from '../support/firm.ts';

const job = { wait: '0s' };
const daily = (at: string) => ({ daily: { at }, timezone: 'UTC' });
let firm: Firm;

beforeAll(async () => {
  firm = await createFirm();
  await setClock(firm.db, '2030-01-10T12:00Z', { stopped: true });
  await firm.add({ name: 'held', group: 'Finance', schedule: daily('13:00'), job });
  await firm.add({ name: 'free', group: 'Stock', schedule: daily('13:00'), job });
  await firm.add({ name: 'first', group: 'Finance', schedule: daily('12:30'), job });
  const [from, until] = ['2030-01-10T12:30:00Z', '2030-01-11T13:00:00Z'];
  await firm.belfry.maintenance.start({ group: 'Finance', reason: 'Upgrade', from, until });
});

test('nothing is said to be coming in a maintenance window, or before its task existed', async () => {
  const { forecast, overview, tasks } = firm.belfry;
  const { rows } = await forecast.list({ from: '2030-01-08T00:00:00Z', until: '2030-01-12T00:00:00Z' });
  expect(rows.map(({ task, at }) => `${at.slice(8, 16)} ${task}`)).toEqual([
    '10T13:00 free',
    '11T13:00 free',
    '11T13:00 held',
  ]);
  expect(await forecast.days({ from: '2030-01-09', count: 4, timezone: 'UTC' })).toMatchObject([
    { runs: 0, skipped: 0 },
    { runs: 1, skipped: 2 },
    { runs: 2, skipped: 1 },
    { runs: 3, skipped: 0 },
  ]);
  const reason = 'Passed over for maintenance: Upgrade';
  const { rows: changed } = await forecast.day({ date: '2030-01-11', timezone: 'UTC', changedOnly: true });
  expect(changed).toMatchObject([{ task: 'first', outcome: 'skipped', reason }]);
  expect((await forecast.next({ task: 'held', count: 2 })).map((time) => time.reason)).toEqual([
    reason,
    undefined,
  ]);
  expect(timesIn(await overview.plannedPerHour({ hours: 12 }))).toBe(1);
  expect(await overview.comingNext({ limit: 1 })).toEqual([
    { name: 'free', nextAt: '2030-01-10T13:00:00.000Z' },
  ]);
  expect(await tasks.get({ name: 'first' })).toMatchObject({ nextAt: '2030-01-12T12:30:00.000Z' });
});

test('a look ahead at a flow says that maintenance passes over its start', async () => {
  await firm.add({ name: 'second', group: 'Finance', after: 'first', job });
  const reasonOn = async (date) => (await firm.belfry.flows.get({ name: 'first', date })).reason;
  expect(await reasonOn('2030-01-11')).toBe('Passed over for maintenance: Upgrade');
  expect(await reasonOn('2030-01-12')).toBeNull();
});

test('a task that is activated during maintenance still has its passed-over time planned', async () => {
  await firm.belfry.tasks.suspend({ names: ['held'] });
  const { activated } = await firm.belfry.tasks.activate({ names: ['held'] });
  expect(activated).toEqual([{ name: 'held', nextAt: '2030-01-11T13:00:00.000Z' }]);
  const plans = await firm.db.query(
    "select next_at from belfry.plans p join belfry.tasks t on t.id = task_id where name = 'held' and closed_at is null",
  );
  expect(plans).toEqual([{ next_at: '2030-01-10T13:00:00.000Z' }]);
});

test('a task whose schedule starts next year says so', async () => {
  const schedule = { ...daily('09:00'), start: '2031-01-01 00:00:00' };
  expect(await firm.add({ name: 'later', schedule, job })).toMatchObject({
    startsAt: '2031-01-01T00:00:00.000Z',
  });
  const { reasons } = await firm.belfry.tasks.why({ name: 'later' });
  expect(reasons[0]).toMatch(/^Its schedule does not start until 2031-01-01/);
  expect(await firm.add({ name: 'begun', schedule: { every: '1h' }, job })).toMatchObject({ startsAt: null });
});

test.each([
  [3, '2030-04-03', '2030-04-04', 'Fools'],
  [-2, '2030-04-29', '2030-04-26', 'Eve'],
])('business day %i is marked where a holiday moves it', async (businessDay, usual, moved, holiday) => {
  const { forecast, holidays } = firm.belfry;
  const days = [
    { date: '2030-04-01', name: 'Fools' },
    { date: '2030-04-30', name: 'Eve' },
  ];
  await holidays.save({ definition: { days } });
  const task = `day ${businessDay}`;
  await firm.add({ name: task, schedule: { monthly: { businessDay, at: '09:00' }, timezone: 'UTC' }, job });
  const times = await forecast.next({ task, from: '2030-03-01T00:00:00Z', count: 2 });
  expect(times.map(({ reason }) => reason)).toEqual([undefined, `Moved from ${usual} for ${holiday}`]);
  const month = await forecast.days({ task, from: '2030-04-01', count: 30, timezone: 'UTC' });
  expect(month.filter(({ movedHere }) => movedHere)).toMatchObject([{ date: moved, runs: 1 }]);
  expect(month.filter(({ movedAway }) => movedAway)).toMatchObject([{ date: usual, runs: 0 }]);
});
