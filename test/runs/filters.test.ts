import { beforeAll, expect, test } from 'vitest';
import { pruneRuns } from '../../src-main/store/doers/system-work.ts';
import { createDesk } from '../notify/desk.ts';
import { setClock } from '../support/clock.ts';
import { timesIn } from '../support/firm.ts';

const at = (time: string) => `2030-01-10T${time}:00.000Z`;
const DAY = { since: at('00:00'), until: at('23:00') };
let desk: Awaited<ReturnType<typeof createDesk>>;

/** A planned run. It stays live unless it has a status. */
async function planned(task, time, { status = '', cause = null, items = undefined } = {}) {
  await setClock(desk.db, at(time), { stopped: true });
  const [{ id }] = await desk.sql(
    `select create_runs(array[new_run(task_id => id, revision_id => revision_id, trigger => 'schedule',
       request_id => 0, nominal_at => clock(), planned_at => clock(), business_date => clock()::date,
       has_step => false)]) as id
     from tasks where name = $1`,
    [task],
  );
  if (items) await desk.sql('update live_runs set report = $2 where id = $1', [id, { items }]);
  if (status) await desk.sql('select end_runs(array[ending($1, $2, $3, null)])', [id, status, cause]);
  return id;
}

const list = async (filter) => (await desk.belfry.runs.list(filter)).rows;

beforeAll(async () => {
  desk = await createDesk('shared', { at: at('00:00') });
  await desk.add({ name: 'Ledger', group: 'Finance' });
  await desk.add({ name: 'capped', group: 'Finance', retention: { successes: 10 } });
  for (const name of ['poll', 'late', 'gone']) await desk.add({ name });
  for (const hour of ['01', '02', '03', '04'])
    for (const minute of [10, 11, 12]) await planned('capped', `${hour}:${minute}`, { status: 'done' });
  for (const time of ['04:50', '05:20', '06:10']) await planned('late', time, { status: 'missed' });
  await planned('gone', '06:20', { status: 'error' });
  await desk.belfry.tasks.delete({ names: ['gone'] });
  await planned('poll', '06:30', { status: 'done' });
  await desk.sql('select fold_counts()');
  for (const time of ['06:40', '07:10']) await planned('poll', time, { status: 'done', cause: 'idle' });
  await planned('Ledger', '07:20', { status: 'lost', items: ['INV-1'] });
  await planned('Ledger', '08:20', { items: ['INV-1', 'INV-2'] });
  await pruneRuns(desk.db, 0);
});

test.each([
  [{}, 17],
  [{ group: 'Finance' }, 12],
  [{ status: ['error', 'lost', 'missed'] }, 5],
  [{ task: 'gone' }, 1],
  [{ task: 'LEDGER' }, 2],
  [{ item: 'INV-1' }, 2],
  [{ item: 'INV-2' }, 1],
  [{ businessDate: '2030-01-09' }, 0],
  [{ task: 'poll' }, 1],
  [{ task: 'poll', idle: true }, 3],
  [{ since: at('04:30'), until: at('07:30') }, 6],
  [{ since: at('05:00'), until: at('07:00') }, 2],
  [{ since: at('06:25'), until: at('06:35') }, 1],
])('the chart, the list and the file agree under the filter %j', async (chosen, times) => {
  const filter = { ...DAY, ...chosen };
  const rows = await list(filter);
  expect(timesIn(rows)).toBe(times);
  expect((await desk.belfry.runExport.csv(filter)).rows).toBe(rows.length);
  const bars = await desk.belfry.runs.perHour(filter);
  expect(timesIn(bars)).toBe(times);
  for (const { hour, status, count } of bars) {
    const inBar = rows.filter((run) => run.status === status && run.plannedAt.startsWith(hour.slice(0, 13)));
    expect(timesIn(inBar)).toBe(count);
  }
});

test('monitoring still counts idle and pruned runs, and folding changes no count', async () => {
  const before = await desk.belfry.runs.perHour(DAY);
  await desk.sql('select fold_counts()');
  expect(await desk.belfry.runs.perHour(DAY)).toEqual(before);
  expect((await desk.belfry.health.check()).endedLastDay).toMatchObject({ done: 15, missed: 3 });
});

test('every list takes a name in any letter case, and refuses one that no task has had', async () => {
  const { runs, runExport, log, alarms } = desk.belfry;
  await desk.finish('Ledger', 'error');
  await desk.step();
  for (const subject of [runs, log, alarms]) {
    expect((await subject.list({ task: 'lEDGER' })).rows[0]).toMatchObject({ task: 'Ledger' });
  }
  const perHour = (filter) => runs.perHour({ ...DAY, ...filter });
  for (const ask of [runs.list, perHour, runExport.csv, log.list, alarms.list]) {
    await expect(ask({ task: 'Ledge' })).rejects.toThrow('There is no task named "Ledge".');
  }
  await desk.add({ name: 'ledger' });
  expect(await list({ task: 'ledger' })).toEqual([]);
});
