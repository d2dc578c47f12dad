import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeEachDatabase } from '../support/each-database.ts';
import { createFirm, type Firm, secondsAhead } from '../support/firm.ts';

const job = { wait: '0s' };
const isDone = (runs) => runs.at(-1)?.status === 'done';

describeEachDatabase('after', (kind) => {
  let firm: Firm;
  let failsUntil: (gate: string) => object;
  beforeAll(async () => {
    firm = await createFirm(kind);
    failsUntil = (gate) => ({ command: `[ -e ${gate} ]`, cwd: firm.folder });
    await firm.doer();
  });
  afterAll(() => expect(firm.problems).toEqual([]));

  test('a join starts once, with the business date, when a rerun mends its last branch', async () => {
    await firm.add({ name: 'load', job });
    await firm.add({ name: 'left', after: 'load', job });
    await firm.add({ name: 'right', after: 'load', job: failsUntil('right') });
    await firm.add({ name: 'join', after: ['left', 'right'], job });
    await firm.request('load', { date: '2020-05-31' });
    await firm.runsWhen('left', isDone);
    const [failed] = await firm.runsWhen('right', (runs) => runs[0]?.status === 'error');
    await firm.ended(await firm.request('load', { date: '2020-06-01' }));
    await firm.runsWhen('right', (runs) => runs[1]?.status === 'error');
    expect(await firm.runs('join')).toEqual([]);
    firm.open('right');
    await firm.belfry.runs.rerun({ id: failed.id });
    expect(await firm.runsWhen('join', isDone)).toMatchObject([
      { businessDate: '2020-05-31', trigger: 'dependency' },
    ]);
  });

  test('a fan-out counts as done only when every target is, and marking one done releases it', async () => {
    await firm.add({
      name: 'shops',
      forEach: { targets: ['a', 'b', 'c'] },
      job: { command: '[ $BELFRY_TARGET != b ]' },
    });
    await firm.add({ name: 'total', after: 'shops', job });
    const { runs } = await firm.belfry.runs.request({ task: 'shops' });
    await Promise.all(runs.map((run) => firm.ended(run.id)));
    expect(await firm.runs('total')).toEqual([]);
    await firm.belfry.runs.markDone({ id: runs[1].id, reason: 'Entered by hand' });
    expect(await firm.runsWhen('total', isDone)).toHaveLength(1);
  });

  test('a planned run waits for the latest planned run of what it comes after, through a task with no schedule', async () => {
    const once = secondsAhead(3);
    await firm.add({ name: 'extract', schedule: { once }, job: failsUntil('extract') });
    await firm.add({ name: 'clean', after: 'extract', job });
    await firm.add({ name: 'report', schedule: { once }, after: ['extract', 'clean'], job });
    const [failed] = await firm.runsWhen('extract', (runs) => runs[0]?.status === 'error');
    await firm.runsWhen('report', (runs) =>
      /^Blocked by "extract" .* failed; "clean" .* blocked/.test(runs[0]?.message),
    );
    firm.open('extract');
    await firm.belfry.runs.rerun({ id: failed.id });
    const [report] = await firm.runsWhen('report', isDone);
    expect(report.startedAt >= (await firm.runs('clean'))[0].endedAt).toBe(true);
  });

  test('what a request starts queues behind a run of the same task', async () => {
    await firm.add({ name: 'feed', job });
    await firm.add({ name: 'busy', after: 'feed', job: firm.gated('busy') });
    await firm.started(await firm.request('busy'));
    await firm.request('feed');
    await firm.runsWhen(
      'busy',
      (all) => all[1]?.message === 'Waiting for an earlier run of this task to end.',
    );
    firm.open('busy');
    const [first, second] = await firm.runsWhen('busy', isDone);
    expect(second.startedAt >= first.endedAt).toBe(true);
  });
});
