import { expect, test } from 'vitest';
import { createNight } from '../flows/night.ts';
import { plantFault } from '../notify/desk.ts';
import { describeShared } from '../support/each-database.ts';
import { createFirm, secondsAhead } from '../support/firm.ts';
import { until } from '../support/until.ts';

const at = (time) => `2030-01-07T${time}:00Z`;
const schedule = { once: at('09:00') };
const BAD = (row = 'new') => `planted.is_bad(${row}.task_id)`;

async function nameBadTask(db) {
  await db.transaction((transaction) =>
    transaction.script(`create schema planted; create function planted.is_bad(task bigint) returns boolean language sql
      return exists (select from belfry.tasks where id = task and name = 'bad')`),
  );
}

/** Each gives the tasks' keys, and the writes that fail for the one called "bad". */
const PHASES = {
  planning: [{}, 'live_runs', 'insert', BAD()],
  'leaving a batch': [{}, 'live_runs', 'update', `${BAD()} and old.batch_id is not null`],
  admission: [{ lock: true }, 'live_runs', 'update', `${BAD()} and new.state = 'waiting'`],
  claiming: [{}, 'live_runs', 'update', `${BAD()} and new.state = 'started'`],
  'recording a result': [{}, 'runs', 'insert', BAD()],
  'opening a flow run': [{ oncePerDate: true }, 'steps', 'insert', BAD()],
  'judging a step': [{ after: 'first' }, 'steps', 'update', `${BAD()} and new.status = 'running'`],
  'timing a step': [
    { after: 'first', notBefore: '09:00' },
    'steps',
    'update',
    `${BAD()} and old.needs_times and not new.needs_times`,
  ],
};

describeShared('an error that belongs to one task', () => {
  async function nightOf(keys) {
    const night = await createNight();
    night.plantsFaults = true;
    const task = (name) => ({ name, ...(keys.after ? {} : { schedule }), ...keys, lock: keys.lock && name });
    await night.apply({ tasks: [{ name: 'first', schedule }, task('before'), task('bad'), task('behind')] });
    await nameBadTask(night.db);
    const statuses = () =>
      Promise.all(['before', 'bad', 'behind'].map(async (name) => (await night.lastRun(name))?.status));
    return { night, statuses };
  }

  test.each(Object.keys(PHASES))(
    'in %s sets that one aside with an alarm, until it is mended',
    async (phase) => {
      const [keys, ...fault] = PHASES[phase];
      const { night, statuses } = await nightOf(keys);
      const mend = await plantFault(night.db, ...fault);
      await night.until(Date.parse(at('09:00')) + 5000);
      expect((await statuses()).map((status) => status === 'done')).toEqual([true, false, true]);
      expect(await night.alarms()).toEqual(['bad set-aside']);
      await mend();
      await night.until(Date.parse(at('09:00')) + 40_000);
      await night.until(Date.parse(at('09:00')) + 41_000);
      expect([await statuses(), await night.alarms()]).toEqual([['done', 'done', 'done'], []]);
      expect(night.datesOf('bad')).toHaveLength(1);
    },
  );

  test.each([
    ['expired', { startWithin: '1s' }],
    ['missed', { runOn: 'elsewhere', missedAfter: '1s' }],
    ['lost', {}],
  ])('in ending a run as %s does not keep the others live', async (status, keys) => {
    const { night, statuses } = await nightOf(keys);
    const mend = await plantFault(night.db, 'runs', 'insert', BAD());
    night.slots = status === 'lost' ? 10 : 0;
    night.play = () => 'hang';
    await night.until(at('09:00'));
    if (status === 'lost') {
      await night.db.query(`insert into belfry.doers (id, name, host, os, version, pid, labels, tags, slots, status)
        values (1, 'gone', '', '', '', 1, '{}', '{}', 1, 'stopped')`);
      await night.db.query('update belfry.live_runs set doer_id = 1');
    }
    await night.until(Date.parse(at('09:00')) + 2000);
    expect(await statuses()).toEqual([status, expect.stringMatching(/waiting|started/), status]);
    expect(await night.alarms()).toContain('bad set-aside');
    await mend();
    await night.until(at('09:01'));
    expect(await statuses()).toEqual([status, status, status]);
  });

  test.each([
    ['a batch claim', 'live_runs', 'update', `${BAD()} and old.batch_id is not null`],
    ['progress', 'live_runs', 'update', `${BAD()} and new.attempt_started_at is not null`],
    ['output', 'run_output', 'insert', "new.text like 'bad%'"],
    ['a result', 'runs', 'insert', BAD()],
  ])('in %s of a real Doer loses nothing', async (_, ...fault) => {
    const firm = await createFirm();
    const once = secondsAhead(2);
    for (const name of ['bad', 'good']) {
      const { command, cwd } = firm.gated('gate');
      await firm.add({
        name,
        schedule: { once },
        missed: 'run-latest',
        job: { command: `echo ${name}; ${command}`, cwd },
      });
    }
    await nameBadTask(firm.db);
    const mend = await plantFault(firm.db, ...fault);
    await firm.doer();
    await firm.runsWhen('good', ([run]) => run?.startedAt);
    if (fault[0] === 'runs') firm.open('gate');
    await until(async () =>
      (await firm.belfry.alarms.list({ task: 'bad' })).rows.some(({ kind }) => kind === 'set-aside'),
    );
    firm.open('gate');
    await firm.runsWhen('good', ([run]) => run.status === 'done');
    await mend();
    const [run] = await firm.runsWhen('bad', ([first]) => first?.status === 'done');
    expect(await firm.output(run.id)).toBe('bad\n');
  });

  test('the lease is renewed while every sync is refused, and while another holds the turn', async () => {
    const firm = await createFirm();
    await firm.doer();
    const isRenewed = async () => {
      const [{ since }] = await firm.db.query('select belfry.clock() as since');
      return until(
        async () =>
          (
            await firm.db.query(
              "select from belfry.doers where last_seen > $1::timestamptz + interval '500 ms'",
              [since],
            )
          ).length,
      );
    };
    await firm.db.transaction(async (transaction) => {
      await transaction.script('lock table belfry.doer_turn in exclusive mode');
      expect(await isRenewed()).toBe(1);
    });
    await firm.db.query('alter function belfry.fill_slots rename to broken');
    await until(() => firm.problems.length);
    expect(await isRenewed()).toBe(1);
  });
});
