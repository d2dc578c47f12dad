import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeEachDatabase } from '../support/each-database.ts';
import { createFirm, type Firm, timesIn } from '../support/firm.ts';
import { until } from '../support/until.ts';

const job = { wait: '0s' };

describeEachDatabase('a Doer', (kind) => {
  let firm: Firm;
  beforeAll(async () => {
    firm = await createFirm(kind);
    await firm.doer({ name: 'first', labels: ['Ledger'] });
  });
  afterAll(() => expect(firm.problems).toEqual([]));

  test('runs a command at its time, and records its output and result', async () => {
    const { at, reach } = await firm.nextInstant();
    await firm.add({
      name: 'once',
      schedule: { once: at },
      job: { command: 'echo "$BELFRY_TASK $BELFRY_PLANNED_AT"; exit 3' },
    });
    await reach();
    const [run] = await firm.runsWhen('once', (runs) => runs[0]?.endedAt);
    expect(run).toMatchObject({
      status: 'error',
      exitCode: 3,
      plannedAt: at,
      nominalAt: at,
      doer: 'first',
      count: 1,
    });
    expect(run.startedAt >= at).toBe(true);
    expect(await firm.output(run.id)).toBe(`once ${at}\n`);
    await until(async () => (await firm.belfry.tasks.get({ name: 'once' })).status === 'inactive');
  });

  test('accounts for every time of a quick schedule, and none after a suspension', async () => {
    await firm.add({ name: 'quick', schedule: { every: '100ms' }, overlap: 'parallel', job });
    await firm.runsWhen('quick', (runs) => runs.length >= 15);
    await firm.belfry.tasks.suspend({ names: ['quick'] });
    const { now } = await firm.belfry.status.pulse();
    const once = new Date(Math.ceil(Date.parse(now) / 1000 + 1) * 1000).toISOString();
    await firm.add({ name: 'later', schedule: { once }, job });
    await firm.backdate('later', '1 minute');
    await firm.runsWhen('later', (runs) => runs[0]?.endedAt);
    const runs = await firm.runsWhen('quick', (all) => all.every((run) => run.endedAt));
    const last = runs.at(-1).lastPlannedAt ?? runs.at(-1).plannedAt;
    expect(last <= now).toBe(true);
    expect(timesIn(runs)).toBe((Date.parse(last) - Date.parse(runs[0].plannedAt)) / 100 + 1);
  });

  test('a suspend, edit or delete before the instant wins over what was staged', async () => {
    const { at, reach } = await firm.nextInstant();
    const names = ['kept', 'suspended', 'edited', 'deleted'];
    for (const name of names)
      await firm.add({
        name,
        schedule: { once: at },
        job: { command: `echo ${name} >> staged`, cwd: firm.folder },
      });
    await until(
      async () =>
        (await firm.db.query('select from belfry.live_runs where planned_at = $1', [at])).length === 4,
    );
    await firm.belfry.tasks.suspend({ names: ['suspended'] });
    await firm.edit('edited', { job: { command: 'echo mended >> staged', cwd: firm.folder } });
    await firm.belfry.tasks.delete({ names: ['deleted'] });
    await reach();
    for (const name of ['kept', 'edited']) await firm.runsWhen(name, (runs) => runs[0]?.status === 'done');
    expect(firm.lines('staged').sort()).toEqual(['kept', 'mended']);
  });

  test('a request runs a suspended task, and leaves its schedule and revision alone', async () => {
    await firm.add({
      name: 'asked',
      suspended: true,
      runOn: 'ledger',
      schedule: { daily: { at: '03:00' } },
      job: { command: 'echo $BELFRY_BUSINESS_DATE' },
    });
    const { run, doerAlive } = await firm.belfry.runs.request({ task: 'asked', date: '2020-01-31' });
    expect(doerAlive).toBe(true);
    expect(await firm.ended(run.id)).toMatchObject({
      status: 'done',
      trigger: 'request',
      businessDate: '2020-01-31',
    });
    expect(await firm.output(run.id)).toBe('2020-01-31\n');
    expect(await firm.belfry.tasks.get({ name: 'asked' })).toMatchObject({
      status: 'suspended',
      revision: 1,
    });
  });

  test('a request that no Doer may run says so, and is missed', async () => {
    await firm.add({ name: 'elsewhere', runOn: 'mainframe', missedAfter: '1s', job });
    const { run, doerAlive } = await firm.belfry.runs.request({ task: 'elsewhere' });
    expect(doerAlive).toBe(false);
    expect((await firm.belfry.tasks.why({ name: 'elsewhere' })).reasons.join(' ')).toContain(
      'label "mainframe"',
    );
    expect((await firm.ended(run.id)).status).toBe('missed');
  });

  test('output and progress can be followed while a job runs, and a person can kill it', async () => {
    await firm.add({
      name: 'live',
      job: { command: 'echo begun; echo "::belfry progress 1/4 Posting"; sleep 600' },
    });
    const id = await firm.request('live');
    await until(async () => (await firm.output(id)).includes('begun'));
    const running = await firm.runWhen(id, (run) => run.report?.progress);
    expect(running).toMatchObject({ status: 'started', expectedEndAt: expect.any(String) });
    await firm.belfry.runs.kill({ id });
    expect(await firm.ended(id)).toMatchObject({
      status: 'killed',
      cause: 'person',
      message: expect.stringContaining('Killed by'),
    });
    await expect(firm.belfry.runs.kill({ id })).rejects.toThrow('is killed');
  });

  test('keeps the head and tail of long output, with the gap marked', async () => {
    await firm.belfry.settings.save({ outputLimitMb: 0.1 });
    await firm.add({
      name: 'loud',
      runOn: 'capped',
      job: { command: 'echo first; for i in 1 2 3 4; do yes | head -c 3000000; sleep 0.3; done; echo last' },
    });
    const doer = await firm.doer({ name: 'capped' });
    const { id } = await firm.ended(await firm.request('loud'));
    await doer.stop();
    const { pieces, next } = await firm.belfry.runs.output({ id });
    const text = pieces.map((piece) => piece.text).join('');
    expect(text).toMatch(/^first\n[y\n]+last\n$/);
    // The tail is cut between pieces, so it may hold one piece more than its half.
    expect(text.length).toBeLessThanOrEqual(150_000);
    expect(pieces.filter((piece) => piece.omitted > 0)).toHaveLength(1);
    expect(next.offset).toBe(12_000_011);
  });

  test('a run is overdue after expect, started again by progress, and killed at its limit', async () => {
    const command =
      'while [ ! -e speak ]; do sleep 0.02; done; while :; do echo "::belfry progress 1/2"; sleep 0.05; done';
    await firm.add({ name: 'slow', expect: '1s', job: { command, cwd: firm.folder } });
    const id = await firm.request('slow');
    await firm.runWhen(id, (run) => run.status === 'overdue');
    firm.open('speak');
    await firm.runWhen(id, (run) => run.status === 'started');
    await firm.belfry.runs.kill({ id });

    await firm.add({ name: 'limited', killAfter: '200ms', attempts: { max: 3 }, job: { wait: '1h' } });
    expect(await firm.ended(await firm.request('limited'))).toMatchObject({
      status: 'killed',
      cause: 'time-limit',
      attempt: 1,
    });
  });

  test('tries again after an error, with backoff, until an attempt is done', async () => {
    await firm.add({
      name: 'flaky',
      attempts: { max: 5, delay: '100ms', backoff: 3 },
      job: { command: 'echo $BELFRY_ATTEMPT; [ $BELFRY_ATTEMPT = 3 ]' },
    });
    const run = await firm.ended(await firm.request('flaky'));
    expect(run).toMatchObject({
      status: 'done',
      attempt: 3,
      earlierAttempts: [{ exitCode: 1 }, { exitCode: 1 }],
    });
    expect(Date.parse(run.endedAt) - Date.parse(run.earlierAttempts[1].endedAt)).toBeGreaterThanOrEqual(299);
    expect(await firm.output(run.id)).toBe('1\n2\n3\n');
  });

  test('a metric outside its limits, or absent, is an error, and items can be searched for', async () => {
    const command = 'echo "::belfry metric rows=0"; echo "::belfry item INV-7"';
    await firm.add({ name: 'measured', limits: { rows: { min: 1 }, files: { max: 2 } }, job: { command } });
    const run = await firm.ended(await firm.request('measured'));
    expect(run.status).toBe('error');
    expect(run.message).toMatch(/"rows" is 0, below/);
    expect(run.message).toMatch(/did not report the metric "files"/);
    expect((await firm.belfry.runs.list({ item: 'INV-7' })).rows).toMatchObject([{ id: run.id }]);
  });

  test("a member's failure shows on the member's own task", async () => {
    await firm.add({ name: 'upload', job: { command: 'echo No route >&2; exit 3' } });
    await firm.add({ name: 'batch', job: { composite: [{ wait: '0s' }, { task: 'upload' }] } });
    const { id } = await firm.ended(await firm.request('batch'));
    const { reasons, memberRuns } = await firm.belfry.tasks.why({ name: 'upload' });
    expect(memberRuns).toMatchObject([{ runId: id, within: 'batch', status: 'error' }]);
    expect(reasons.at(-1)).toMatch(
      /^As a member of "batch", its job last ran in run \d+ .*: error. Exit code 3: No route$/,
    );
  });

  test('idle runs are counted in one record', async () => {
    await firm.add({
      name: 'poller',
      schedule: { every: '200ms', timezone: 'UTC' },
      overlap: 'queue',
      job: { command: 'echo "::belfry idle"' },
    });
    await firm.runsWhen('poller', (runs) =>
      runs.some((run) => run.count >= 4 && run.status === 'done' && run.cause === 'idle'),
    );
    expect(await firm.runs('poller', { status: 'done', idle: false })).toEqual([]);
    await firm.belfry.tasks.delete({ names: ['poller'] });
  });

  test('a fan-out makes one run for each target, spaced, and a rerun repeats only its own', async () => {
    await firm.add({
      name: 'branches',
      forEach: { targets: ['north', 'south'], spacing: '300ms' },
      job: { command: 'echo $BELFRY_TARGET' },
    });
    const { runs } = await firm.belfry.runs.request({ task: 'branches' });
    const [north, south] = await Promise.all(runs.map((run) => firm.ended(run.id)));
    expect([await firm.output(north.id), await firm.output(south.id)]).toEqual(['north\n', 'south\n']);
    expect(Date.parse(south.startedAt) - Date.parse(south.plannedAt)).toBeGreaterThanOrEqual(300);
    expect((await firm.belfry.runs.rerun({ id: south.id, yes: true })).runs).toMatchObject([
      { target: 'south', rerunOf: south.id },
    ]);
  });
});
