import { afterEach, beforeEach, expect, test } from 'vitest';
import { describeShared } from '../support/each-database.ts';
import { createFirm, type Firm, timesIn } from '../support/firm.ts';
import { cleanUpNow } from '../support/scratch.ts';
import { until } from '../support/until.ts';

const job = { wait: '0s' };
const HOUR = 3_600_000;

/** Hourly, with its latest time this long ago. */
function hourly(agoMs) {
  const start = new Date(Math.floor((Date.now() - agoMs - 1000 * HOUR) / 1000) * 1000).toISOString();
  return { every: '1h', start };
}

describeShared('times that pass with no Doer', () => {
  let firm: Firm;
  beforeEach(async () => {
    firm = await createFirm();
  });
  afterEach(async () => {
    await cleanUpNow();
    expect(firm.problems).toEqual([]);
  });

  async function afterFiveHours(task) {
    await firm.add({ name: 'hourly', job, ...task });
    await firm.backdate('hourly', '5 hours');
    await firm.doer();
    const runs = await firm.runsWhen(
      'hourly',
      (all) => timesIn(all) === 5 && all.every((run) => run.endedAt),
    );
    return runs.map((run) => `${run.count} ${run.status}`);
  }

  test('report runs none that is older than missedAfter', async () => {
    expect(await afterFiveHours({ schedule: hourly(HOUR / 2) })).toEqual(['5 missed']);
  });

  test('report runs the latest while it is within missedAfter', async () => {
    expect(await afterFiveHours({ schedule: hourly(HOUR / 2), missedAfter: '3h' })).toEqual([
      '4 missed',
      '1 done',
    ]);
  });

  test('run-latest runs the latest, however old', async () => {
    expect(await afterFiveHours({ schedule: hourly(HOUR / 2), missed: 'run-latest' })).toEqual([
      '4 missed',
      '1 done',
    ]);
  });

  test.each(['skip', 'parallel'])('run-all runs them all, in order, under overlap %s', async (overlap) => {
    const command = 'echo $BELFRY_PLANNED_AT >> order; sleep 0.05; echo end >> order';
    const task = {
      schedule: hourly(HOUR / 2),
      missed: 'run-all',
      overlap,
      job: { command, cwd: firm.folder },
    };
    expect(await afterFiveHours(task)).toEqual(Array(5).fill('1 done'));
    expect(firm.lines('order')).toEqual((await firm.runs('hourly')).flatMap((run) => [run.plannedAt, 'end']));
  });

  test('run-all catches up a long outage in stages', async () => {
    await firm.add({ name: 'many', job, schedule: hourly(HOUR / 2), missed: 'run-all' });
    await firm.backdate('many', '230 hours');
    await firm.doer();
    const runs = await firm.runsWhen(
      'many',
      (all) => all.filter((run) => run.status === 'done').length === 230,
    );
    expect(runs.map((run) => run.startedAt)).toEqual(runs.map((run) => run.startedAt).sort());
  });

  test('a week of 200 ms times is one record with a count', async () => {
    await firm.add({ name: 'quick', job, schedule: { every: '200ms', start: '2020-01-01 00:00:00' } });
    await firm.backdate('quick', '168 hours');
    await firm.doer();
    const [missed, next] = await firm.runsWhen('quick', (runs) => runs.some((run) => run.status === 'done'));
    expect(missed.status).toBe('missed');
    expect(missed.count).toBeGreaterThanOrEqual(7 * 24 * 3600 * 5 - 1);
    expect(Date.parse(next.plannedAt)).toBe(Date.parse(missed.plannedAt) + missed.count * 200);
  });

  test.each(['suspend', 'delete'])(
    'times missed before a %s are still recorded, and none is run',
    async (action) => {
      await firm.add({ name: 'hourly', job, schedule: hourly(HOUR / 2), missed: 'run-all' });
      await firm.backdate('hourly', '5 hours');
      await firm.belfry.tasks[action]({ names: ['hourly'] });
      await firm.doer();
      expect(await firm.runsWhen('hourly', (runs) => runs.length > 0)).toMatchObject([
        { status: 'missed', count: 5 },
      ]);
    },
  );

  test('times inside a maintenance window are skipped, not missed, though no Doer saw them', async () => {
    const { id } = await firm.belfry.maintenance.start({ reason: 'Server move', for: '2h' });
    await firm.db.query(
      "update belfry.maintenance_windows set starts_at = starts_at - interval '4 hours', ends_at = ends_at - interval '4 hours' where id = $1",
      [id],
    );
    const runs = await afterFiveHours({ schedule: hourly(HOUR / 2), missed: 'run-all' });
    expect(runs).toEqual(['1 done', '2 skipped', '1 done', '1 done']);
  });

  test('a task whose own Doer is away is recorded as missed by another', async () => {
    await firm.doer();
    await firm.add({ name: 'remote', runOn: 'ledger', missedAfter: '1s', job, schedule: { every: '200ms' } });
    await firm.runsWhen('remote', (runs) => runs[0]?.status === 'missed' && runs[0].count >= 3);
    await firm.doer({ name: 'ledger' });
    await firm.runsWhen('remote', (runs) =>
      runs.some((run) => run.status === 'done' && run.doer === 'ledger'),
    );
  });

  test('a time beyond what a Node timer holds does not run at once', async () => {
    await firm.doer();
    await firm.add({
      name: 'far',
      job,
      schedule: { once: new Date(Date.now() + 31 * 24 * HOUR).toISOString().replace(/\.\d+/, '') },
    });
    await firm.add({ name: 'near', job, schedule: { every: '200ms' } });
    await until(async () => (await firm.runs('near')).length >= 5);
    expect(await firm.runs('far')).toEqual([]);
  });
});
