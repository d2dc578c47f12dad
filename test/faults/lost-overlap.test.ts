import { expect, test } from 'vitest';
import { advanceClock } from '../support/clock.ts';
import { describeShared } from '../support/each-database.ts';
import { until } from '../support/until.ts';
import { createSetting } from './setting.ts';

/** Runs of these tasks start on a Doer that is then cut off until they are lost. Another could run the next. */
async function loseRuns(tasks) {
  const firm = await createSetting({ lease: '2s' });
  const a = await firm.machine('a');
  const lost = {};
  for (const [name, task] of Object.entries(tasks)) {
    await firm.add({ name, job: firm.witnessed('gate'), ...task });
    lost[name] = task.schedule
      ? (await firm.runsWhen(name, (runs) => runs.some((run) => run.startedAt))).find((run) => run.startedAt)
          .id
      : await firm.request(name);
    await firm.started(lost[name]);
  }
  a.proxy.refuse();
  await firm.doer({ name: 'b' });
  for (const id of Object.values(lost)) await firm.runIs(id, 'lost');
  const heldUp = async (name) => {
    const id = await firm.request(name);
    await firm.runWhen(id, (run) => run.startedAt || run.message?.includes(`Run ${lost[name]} is lost`));
    expect((await firm.belfry.runs.get({ id })).status).toBe('waiting');
    return id;
  };
  return { firm, a, lost, heldUp };
}

describeShared('a lost run that may still be running', () => {
  test('is not overlapped under skip, and all say why, until its result comes', async () => {
    const { firm, a, lost } = await loseRuns({ poll: { schedule: { every: '300ms' } } });
    const isPassedOver = (run) => run.message === `Run ${lost.poll} was lost, and might still be running.`;
    await firm.runsWhen(
      'poll',
      (runs) => firm.lines('starts').length > 1 || runs.some((run) => isPassedOver(run) && run.count > 2),
    );
    expect(firm.lines('starts')).toEqual([String(lost.poll)]);
    const bound = /holds up later runs until .* still silent at [-\d]+ [:\d]+ UTC/;
    expect((await firm.belfry.runs.get({ id: lost.poll })).message).toMatch(bound);
    expect((await firm.belfry.tasks.why({ name: 'poll' })).reasons.join('\n')).toMatch(bound);
    a.proxy.mend();
    firm.open('gate');
    await firm.runIs(lost.poll, 'done');
    await firm.startedJobs(2);
  });

  test('holds up its task until it is marked or rerun, its killAfter has passed, or an hour has', async () => {
    const { firm, lost, heldUp } = await loseRuns({
      marked: {},
      rerun: {},
      limited: { killAfter: '10m' },
      plain: { overlap: 'queue' },
      slow: { expect: '3h' },
    });
    const [marked, limited, plain, slow] = await Promise.all(
      ['marked', 'limited', 'plain', 'slow'].map(heldUp),
    );
    const stillWaiting = async () =>
      (await firm.belfry.runs.list({ status: 'waiting', group: '' })).rows.map(({ id }) => id).sort();
    await firm.belfry.runs.rerun({ id: lost.rerun, yes: true });
    await firm.runsWhen('rerun', ([, again]) => again?.startedAt);
    await firm.belfry.runs.markLost({ id: lost.marked });
    await firm.started(marked);
    expect(await stillWaiting()).toEqual([limited, plain, slow].sort());
    await advanceClock(firm.db, 11 * 60_000);
    await firm.started(limited);
    expect(await stillWaiting()).toEqual([plain, slow].sort());
    await advanceClock(firm.db, 50 * 60_000);
    await firm.started(plain);
    expect(await stillWaiting()).toEqual([slow]);
  });

  test('counts past the bound once its Doer is back, and is killed there by replace', async () => {
    const { firm, a, lost, heldUp } = await loseRuns({ plain: {}, latest: { overlap: 'replace' } });
    const replacing = await heldUp('latest');
    a.proxy.mend();
    expect((await firm.runIs(lost.latest, 'killed')).cause).toBe('overlap');
    await firm.started(replacing);
    await advanceClock(firm.db, 2 * 3_600_000);
    await until(async () =>
      (await firm.belfry.tasks.why({ name: 'plain' })).reasons.join().includes('its Doer is back'),
    );
    const next = await heldUp('plain');
    firm.open('gate');
    expect((await firm.runIs(next, 'done')).startedAt >= (await firm.runIs(lost.plain, 'done')).endedAt).toBe(
      true,
    );
  });
});
