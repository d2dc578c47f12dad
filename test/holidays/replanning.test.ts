import { afterEach, beforeAll, expect, test } from 'vitest';
import { dateInZone, formatInstant } from '../../src-main/model/time/time.ts';
import { DAY } from '../schedule/support.ts';
import { describeEachDatabase } from '../support/each-database.ts';
import { createFirm, secondsAhead } from '../support/firm.ts';
import { until } from '../support/until.ts';

/** A zone in which it is about noon, so that no test runs into midnight. */
const hoursWest = new Date().getUTCHours() - 12;
const timezone = `Etc/GMT${hoursWest < 0 ? '' : '+'}${hoursWest}`;
const job = { wait: '0s' };

describeEachDatabase('holidays under a Doer', (kind) => {
  let firm: Awaited<ReturnType<typeof createFirm>>;
  let doer: Awaited<ReturnType<typeof firm.doer>> | undefined;
  beforeAll(async () => {
    firm = await createFirm(kind);
  });
  afterEach(() => doer?.stop());

  /** A task with a set of its own, due tomorrow at the time of day that passed a minute ago. */
  async function dueTomorrow(name, { closed }) {
    const early = Date.parse(secondsAhead(-60));
    const [tomorrow, at] = formatInstant(early + DAY, timezone).split(' ');
    await firm.belfry.holidays.save({ definition: { name, weekend: [], days: closed ? [tomorrow] : [] } });
    const schedule = {
      monthly: { day: Number(tomorrow.slice(8)), at },
      timezone,
      holidays: name,
      onHoliday: 'previous',
    };
    await firm.add({ name, schedule, missedAfter: '1h', job: { command: 'echo $BELFRY_BUSINESS_DATE' } });
    await firm.backdate(name, '10 minutes');
    const [plannedAt, nominalAt] = [early, early + DAY].map((ms) => new Date(ms).toISOString());
    return { tomorrow, plannedAt, nominalAt };
  }

  const replanned = (name) =>
    until(async () => {
      const sql =
        'select not stale as ok, next_at from belfry.plans p join belfry.tasks t on t.id = p.task_id where t.name = $1';
      const [plan] = await firm.db.query(sql, [name]);
      return plan.ok && plan.next_at;
    });

  test('a run that happened early has its business date, and does not happen again when the holiday is removed', async () => {
    const { tomorrow, plannedAt, nominalAt } = await dueTomorrow('early', { closed: true });
    doer = await firm.doer();
    const [run] = await firm.runsWhen('early', (runs) => runs[0]?.status === 'done');
    expect(run).toMatchObject({ plannedAt, nominalAt });
    expect((await firm.output(run.id)).trim()).toBe(tomorrow);
    await doer.stop();

    const { moves } = await firm.belfry.holidays.editDays({ set: 'early', remove: [tomorrow] });
    expect(moves).toMatchObject([{ task: 'early', effect: 'done' }]);
    const [{ at }] = await firm.belfry.forecast.next({ task: 'early' });
    expect(Date.parse(at)).toBeGreaterThan(Date.parse(nominalAt));
    expect((await firm.belfry.tasks.get({ name: 'early' })).nextAt).toBe(at);

    doer = await firm.doer();
    expect(await replanned('early')).toBe(at);
    expect((await firm.belfry.forecast.next({ task: 'early' }))[0].at).toBe(at);
    expect(await firm.runs('early')).toHaveLength(1);
  });

  test('a run moved into the past is shown first, and then recorded as missed', async () => {
    const { tomorrow, plannedAt, nominalAt } = await dueTomorrow('late', { closed: false });
    doer = await firm.doer();
    await replanned('late');
    const change = { set: 'late', add: [tomorrow] };
    const { moves } = await firm.belfry.holidays.editDays({ ...change, dryRun: true });
    expect(moves).toEqual([{ task: 'late', effect: 'missed', from: nominalAt, to: plannedAt, count: 1 }]);
    expect((await firm.belfry.holidays.get({ set: 'late' })).definition.days).toEqual([]);

    await firm.belfry.holidays.editDays(change);
    expect(await firm.runsWhen('late', (runs) => runs.length > 0)).toMatchObject([
      { status: 'missed', plannedAt, nominalAt },
    ]);
  });

  test('a set in use cannot be deleted', async () => {
    await dueTomorrow('used', { closed: false });
    await expect(firm.belfry.holidays.delete({ set: 'used' })).rejects.toThrow(/used by 1 task/);
    await firm.belfry.tasks.delete({ names: ['used'] });
    await firm.belfry.holidays.delete({ set: 'used' });
    await expect(firm.belfry.holidays.get({ set: 'used' })).rejects.toThrow(/no holiday set named/);
  });

  test('the Doer runs what the forecast showed', async () => {
    const tomorrow = dateInZone(Date.now() + DAY, timezone);
    await firm.belfry.holidays.save({ definition: { name: 'Shown', weekend: [], days: [tomorrow] } });
    const [start, end] = [secondsAhead(-20), secondsAhead(2)];
    const forms = {
      interval: { every: '3500ms', onHoliday: 'skip' },
      merged: { cron: '*/4 * * * * *', onHoliday: 'previous' },
      moved: { cron: `1-59/3 * * ${Number(tomorrow.slice(8))} * *`, onHoliday: 'previous' },
    };
    for (const [name, form] of Object.entries(forms)) {
      const schedule = { ...form, timezone, holidays: 'Shown', start };
      await firm.add({
        name,
        group: 'Shown',
        schedule,
        job,
        overlap: 'parallel',
        missed: 'run-all',
        missedAfter: '1h',
      });
      await firm.backdate(name, '1 hour');
    }
    await firm.db.query("update belfry.revisions set saved_at = $1 where group_name = 'Shown'", [start]);
    const { rows } = await firm.belfry.forecast.list({ group: 'Shown', from: start, until: end });
    doer = await firm.doer();
    for (const name of Object.keys(forms)) {
      const runs = await firm.runsWhen(
        name,
        (all) =>
          all.some((run) => run.plannedAt >= end) &&
          all.every((run) => run.plannedAt >= end || run.status === 'done'),
      );
      const shown = rows.filter(({ task }) => task === name).map(({ at, nominalAt }) => [at, nominalAt]);
      expect(shown.length).toBeGreaterThan(4);
      expect(runs.filter((run) => run.plannedAt < end).map((run) => [run.plannedAt, run.nominalAt])).toEqual(
        shown,
      );
    }
    expect(firm.problems).toEqual([]);
  });
});
