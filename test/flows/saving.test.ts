import { load } from 'js-yaml';
import { beforeEach, expect, test } from 'vitest';
import { describeEachDatabase } from '../support/each-database.ts';
import { createFirm, type Firm } from '../support/firm.ts';
import { END_OF_DAY } from './end-of-day-file.ts';

const job = { command: 'true' };

describeEachDatabase('saving flows', (kind) => {
  let firm: Firm;
  const apply = (content, more = {}) => {
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    return firm.belfry.files.apply({ file: { name: 'f.yaml', bytes: Buffer.from(text) }, ...more });
  };
  const changesOf = async (content, more = {}) =>
    (await apply(content, more)).changes
      .filter(({ change }) => change !== 'none')
      .map(({ change, title }) => `${change} ${title}`);
  const exported = async (filter = {}) => (await firm.belfry.files.export(filter)).text;
  const get = (name) => firm.belfry.tasks.get({ name });
  const names = async () => (await firm.belfry.tasks.list({})).rows.map(({ name }) => name);

  beforeEach(async () => {
    firm = await createFirm(kind);
    await apply(END_OF_DAY);
  });

  test('export folds the steps back in their order of running, and applying it changes nothing', async () => {
    const text = await exported();
    const [{ steps }] = load(text).flows;
    expect(steps.map(({ name }) => name)).toEqual([
      'prices',
      'load',
      'fx',
      'check',
      'repair',
      'sign-off',
      'pay',
      'tidy',
    ]);
    expect(steps[1]).toEqual({ name: 'load', job: { command: './load.sh' }, after: ['prices'] });
    expect(await changesOf(text, { prune: true })).toEqual([]);
    expect(await changesOf(await exported({ group: 'EOD', format: 'json' }))).toEqual([]);
    expect(await changesOf(END_OF_DAY)).toEqual([]);
    expect(await get('eod/fx')).toMatchObject({ status: 'following', timezone: 'America/New_York' });
  });

  test('a step that the file drops is deleted, and other tasks only by pruning', async () => {
    await firm.add({ name: 'eod/stray', group: 'EOD', job });
    const shorter = END_OF_DAY.slice(0, END_OF_DAY.indexOf('      - name: tidy'));
    expect(await changesOf(shorter, { dryRun: true })).toEqual(['delete eod/tidy']);
    expect(await changesOf(shorter)).toEqual(['delete eod/tidy']);
    expect(await names()).toHaveLength(9);
    const stray = { name: 'eod/stray', group: 'EOD', job };
    const pruned = await changesOf({ tasks: [stray] }, { prune: true });
    expect(pruned.filter((change) => change.startsWith('delete'))).toHaveLength(8);
    expect(await names()).toEqual(['eod/stray']);
  });

  test.each([
    ['after: prices', 'after: prises', /^f.yaml:14: after: .*no task named "prises"/],
    ['after: prices', 'after: check', /^f.yaml:(14|21): after: .*wait for each other/],
    [
      'exitCode: 4 }',
      'exitCode: 5 }',
      /^f.yaml:24: after\[0\].exitCode: "eod\/check" is never done with exit code 5/,
    ],
    ['holidays: LDN', 'holidays: LND', /^f.yaml:18: onlyOn.holidays: There is no holiday set called "LND"/],
    ['command: ./tidy.sh', 'composite: [{ task: eod }]', /^f.yaml:37: job: .*flow/],
  ])('"%s" as "%s" is refused at its line, and nothing is saved', async (right, wrong, fault) => {
    const before = await exported();
    await expect(apply(END_OF_DAY.replace(right, wrong).replace('ledger', 'other'))).rejects.toThrow(fault);
    expect(await exported()).toBe(before);
  });

  test('a job cannot lose an exit code that is awaited, nor a flow take a job', async () => {
    await expect(firm.edit('eod/check', { job })).rejects.toThrow('job: "eod/repair" would wait for ever.');
    await expect(firm.edit('eod', { job })).rejects.toThrow('not a flow');
  });

  test('renaming a flow or a step renames it wherever it is named', async () => {
    await firm.add({ name: 'report', job, after: ['eod', { task: 'eod/pay', on: 'ended' }] });
    await firm.belfry.tasks.rename({ name: 'eod', to: 'night' });
    await firm.belfry.tasks.rename({ name: 'night/pay', to: 'night/settle' });
    expect((await get('report')).definition.after).toEqual(['night', { task: 'night/settle', on: 'ended' }]);
    expect((await get('night/settle')).definition).toMatchObject({
      flow: 'night',
      after: ['night/sign-off', { task: 'night/settle', date: 'previous' }],
    });
    await expect(firm.belfry.tasks.rename({ name: 'night/fx', to: 'fx' })).rejects.toThrow('"night/fx"');
    expect((await firm.belfry.tasks.revert({ name: 'night/fx', revision: 1 })).definition.flow).toBe('night');
  });

  test("a flow's edit reaches the steps that inherited, and a new step inherits", async () => {
    await firm.edit('eod', { group: 'Night', runOn: 'new', alarmTo: undefined });
    await firm.add({ name: 'eod/extra', flow: 'eod', job });
    for (const [name, runOn] of [
      ['eod/load', 'new'],
      ['eod/pay', 'bank'],
      ['eod/extra', 'new'],
    ]) {
      const { group, definition } = await get(name);
      expect([group, definition.runOn, definition.alarmTo]).toEqual(['Night', runOn, undefined]);
    }
    await expect(firm.edit('eod/load', { group: 'Other' })).rejects.toThrow(
      "group: A step is in its flow's group",
    );
    await expect(firm.add({ name: 'x/a', flow: 'x', job })).rejects.toThrow('no flow named "x"');
  });

  test('deleting a flow lists its steps first', async () => {
    const { deleted } = await firm.belfry.tasks.delete({ names: ['eod'], dryRun: true });
    expect(deleted.toSorted()).toEqual(await names());
    await firm.belfry.tasks.delete({ names: ['eod'] });
    expect(await names()).toEqual([]);
  });

  test("a follower's zone is exported, and follows its starter's until it is given one", async () => {
    const starter = (timezone) => ({ name: 'a', job, schedule: { daily: { at: '09:00' }, timezone } });
    const follower = { name: 'b', job, after: 'a', deadline: '12:00' };
    await apply({ tasks: [starter('Asia/Tokyo'), follower] });
    expect(load(await exported()).tasks[1].timezone).toBe('Asia/Tokyo');
    expect(await changesOf(await exported())).toEqual([]);
    await apply({ tasks: [starter('Europe/Paris'), follower] });
    expect((await get('b')).timezone).toBe('Europe/Paris');

    await apply({ tasks: [starter('Asia/Tokyo'), { ...follower, timezone: 'Europe/Paris' }] });
    expect(await changesOf({ tasks: [follower] })).toEqual([]);
    expect((await get('b')).timezone).toBe('Europe/Paris');
  });

  test('apply warns of a join whose starters have different dates', async () => {
    const monday = { name: 'monday', job, schedule: { weekly: { days: 'mon', at: '09:00' } } };
    const join = (need) => ({ tasks: [monday, { name: 'join', job, after: ['eod/pay', need] }] });
    expect((await apply(join('monday'), { dryRun: true })).notes).toEqual([
      {
        where: 'The task "join"',
        text: expect.stringMatching(/skipped on (\d{4}-\d\d-\d\d.*){3}"monday" is not planned/),
      },
    ]);
    expect((await apply(join({ task: 'monday', optional: true }))).notes).toEqual([]);
  });
});
