import { expect, test } from 'vitest';
import { createNight, type Night } from '../flows/night.ts';

const START = Date.parse('2030-01-07T00:00:00Z');
const FLOOD_SIZE = 60;
const PERIOD_MS = 100;
const SLOTS = 20;
const SECONDS = 20;

function endJobs(night: Night): Promise<void> {
  for (const run of [...night.running]) night.hand(run, 'done');
  return night.settle();
}

/** The flood's jobs take until the next second, so the Doer can start `SLOTS` of them a second. */
async function passSecond(night: Night): Promise<void> {
  await night.jumpTo(night.now() + 1000);
  await endJobs(night);
}

async function one(night: Night, query: string): Promise<number> {
  return (await night.db.query<{ count: number }>(query))[0]?.count ?? Number.NaN;
}

test.each(['skip', 'parallel', 'queue'])(
  'a flood with overlap %s takes turns after other work, stays bounded, is told once, and passes',
  async (overlap) => {
    const night = await createNight(new Date(START).toISOString());
    night.slots = SLOTS;
    night.play = ({ task }) => (task.startsWith('flood') ? 'hang' : 'done');
    const flood = Array.from({ length: FLOOD_SIZE }, (_, index) => ({
      name: `flood-${index}`,
      group: 'Flood',
      schedule: { every: `${PERIOD_MS}ms` },
      missedAfter: overlap === 'skip' ? '1m' : '5s',
      overlap,
    }));
    const others = [
      { name: 'each second', schedule: { every: '1s' } },
      { name: 'first' },
      { name: 'second', after: ['first'] },
    ];
    await night.apply({ tasks: [...flood, ...others] });
    const liveRuns = () => one(night, "select count(*) from belfry.live_runs where group_name = 'Flood'");
    // The Doer is slow to come round, as it is when the database is flooded.
    await night.jumpTo(START + 4000);
    expect(await night.alarms()).toContain('overload');
    expect((await night.belfry.health.check()).findings).toContainEqual({
      level: 'critical',
      message: expect.stringContaining('due every 0.1 s or more often'),
    });
    await passSecond(night);
    const liveAtOnset = await liveRuns();

    for (let second = 0; second < SECONDS; second++) {
      if (second === 2) await night.request('first');
      await passSecond(night);
      expect(night.running).toHaveLength(SLOTS);
      expect(night.starts.findLast(({ task }) => task === 'each second')?.plannedAt).toBe(night.now());
      if (second === 2) expect(night.order()).toContain('first');
      if (second === 3) expect(night.order()).toContain('second');
      expect(await liveRuns()).toBeLessThanOrEqual(Math.max(liveAtOnset, FLOOD_SIZE * 5 + SLOTS));
    }
    expect(new Set(night.order()).size).toBe(FLOOD_SIZE + others.length);

    // Suspending a task that is behind, as the alert advises, raises no alarm either.
    await night.act(night.belfry.tasks.suspend({ names: flood.slice(0, 10).map(({ name }) => name) }));
    // With jobs that take no time, the Doer has room for everything.
    night.play = () => 'done';
    await endJobs(night);
    const end = night.now();
    await night.act(night.belfry.tasks.suspend({ group: 'Flood' }));
    await night.until(end + 7000);
    expect(await night.alarms()).not.toContain('overload');
    expect((await night.belfry.health.check()).overload).toBeNull();
    expect(await liveRuns()).toBe(0);

    const history = await night.db.query(`
      select status, cause, sum(count)::integer as times from belfry.runs where group_name = 'Flood'
      group by 1, 2 order by 1, 2`);
    expect(history.reduce((sum, { times }) => sum + times, 0)).toBe((FLOOD_SIZE * (end - START)) / PERIOD_MS);
    expect(
      history.filter(({ cause }) => cause !== 'suspended').map(({ status, cause }) => [status, cause]),
    ).toEqual([
      ['done', null],
      ['missed', 'overload'],
      ...(overlap === 'skip' ? [['skipped', 'overload']] : []),
    ]);
    expect(await one(night, "select count(*) from belfry.alarms where group_name = 'Flood'")).toBe(0);
  },
);

test('a few queues that outgrow the slots are an overload, and keep no other task waiting', async () => {
  const night = await createNight(new Date(START).toISOString());
  night.slots = 2;
  night.play = ({ task }) => (task === 'other' ? 'done' : 'hang');
  const queues = Array.from({ length: 20 }, (_, index) => ({
    name: `queue-${index}`,
    schedule: { every: `${PERIOD_MS}ms` },
    overlap: 'queue',
  }));
  await night.apply({ tasks: [...queues, { name: 'other' }] });
  for (let second = 0; second < 8; second++) await passSecond(night);
  await night.request('other');
  await passSecond(night);
  expect(night.order()).toContain('other');
  expect(await night.alarms()).toContain('overload');
});
