import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { createSetting } from './setting.ts';

async function busyDoer() {
  const firm = await createSetting();
  const a = await firm.machine('a');
  await firm.add({ name: 'long', job: firm.witnessed('gate') });
  await firm.add({ name: 'other', job: { wait: '0s' } });
  const id = await firm.request('long');
  await firm.started(id);
  return { firm, a, id };
}

/** A signal that closely follows another is taken for an echo of it, so this repeats it. */
const signalUntilGone = ({ child }) => until(() => child.exitCode !== null || !child.kill('SIGINT'));

describeShared('stopping a Doer', () => {
  test.for([
    ['the first signal', (a) => a.doer.child.kill('SIGINT')],
    ['drain from another process', (a, firm) => runCli(['drain', a.name], { url: firm.url })],
  ])('%s lets jobs end, and takes nothing new', async ([, drain]) => {
    const { firm, a, id } = await busyDoer();
    await drain(a, firm);
    await firm.doerIs(a.name, 'draining');
    const other = await firm.request('other');
    firm.open('gate');
    expect((await a.doer.ended).status).toBe(0);
    expect(await firm.belfry.runs.get({ id })).toMatchObject({ status: 'done' });
    expect(await firm.belfry.runs.get({ id: other })).toMatchObject({ status: 'waiting', doer: null });
    await firm.doerIs(a.name, 'stopped');
  });

  test.for([
    ['a second signal', (a) => signalUntilGone(a.doer)],
    ['drain --force', (a, firm) => runCli(['drain', a.name, '--force'], { url: firm.url })],
  ])('%s kills its jobs, and records that', async ([, force]) => {
    const { firm, a, id } = await busyDoer();
    await force(a, firm);
    await a.doer.waitFor('has stopped');
    expect(await firm.belfry.runs.get({ id })).toMatchObject({ status: 'killed', cause: 'shutdown' });
  });

  test("a forced Doer leaves though a person's open transaction holds its run, and the result is kept", async () => {
    const { firm, a, id } = await busyDoer();
    await firm.db.transaction(async (transaction) => {
      await transaction.query('select belfry.kill_run($1)', [id]);
      await signalUntilGone(a.doer);
    });
    await a.start();
    expect(await firm.ended(id)).toMatchObject({ status: 'killed', doer: 'a-1' });
  });

  test.for([false, true])('a shutdown job with restart: %s waits for the other jobs', async (restart) => {
    const { firm, a, id } = await busyDoer();
    await firm.add({ name: 'stop', job: { shutdown: { restart } } });
    await firm.runIs(await firm.request('stop'), 'done');
    await firm.doerIs(a.name, 'draining');
    const other = await firm.request('other');
    firm.open('gate');
    await firm.runIs(id, 'done');
    if (restart) await firm.runIs(other, 'done');
    else expect((await a.doer.ended).status).toBe(0);
    expect(a.doer.output().match(/has stopped/g)).toHaveLength(1);
  });

  test('Doers share the load, and the others carry on when one dies, with no wait for its lease', async () => {
    const firm = await createSetting();
    const machines = await Promise.all(['a', 'b', 'c'].map((label) => firm.machine(label)));
    for (let index = 0; index < 12; index++)
      await firm.add({
        name: `tick-${index}`,
        schedule: { every: '1s' },
        overlap: 'parallel',
        job: { wait: '0s' },
      });
    const doersSince = async (since) =>
      new Set((await firm.runs(undefined, { status: 'done', since })).map((run) => run.doer));
    await until(async () => (await doersSince(undefined)).size === 3);
    await machines[0].kill();
    const since = new Date().toISOString();
    await until(async () => {
      const done = await firm.runs(undefined, { status: 'done', since });
      return new Set(done.map((run) => run.task)).size === 12;
    });
    expect(await doersSince(since)).not.toContain('a-1');
  });
});
