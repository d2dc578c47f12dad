import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeEachDatabase, describeShared } from '../support/each-database.ts';
import { tempFolder } from '../support/scratch.ts';
import { createDesk, plantFault } from './desk.ts';
import { ADMIN } from './office.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const setAside = (whose) => `Some work for ${whose} is set aside after an error`;
const goesOn = (whose) => `The work that was set aside for ${whose} goes on`;

/** Two tasks alike, of which `bad` is to meet the fault. */
async function twoTasks(task = {}, { kind = 'shared', ...options } = {}) {
  const desk = await createDesk(kind, options);
  for (const name of ['bad', 'good']) await desk.add({ name, ...task });
  const [{ id }] = await desk.sql("select id from tasks where name = 'bad'");
  const kinds = async (name) => (await desk.alarms({ task: name, state: 'open' })).map((alarm) => alarm.kind);
  const failBoth = async () => [await desk.finish('bad', 'error'), await desk.finish('good', 'error')];
  return { ...desk, badId: id, kinds, failBoth };
}

/** Shows that it is told once while the fault lasts, and that a recovery follows its removal. */
async function expectToHeal(desk, mend, whose = 'Belfry itself') {
  const address = whose === 'Belfry itself' ? ADMIN : `${whose}@example.com`;
  const told = () => desk.mailbox.mails.filter(({ to }) => to === address).map(({ text }) => text);
  const tellings = () =>
    told().filter((text) => text.includes('planted fault') || text.includes(setAside(whose)));
  expect(tellings()).toEqual([expect.stringContaining(setAside(whose))]);
  await desk.pass(MINUTE);
  expect(tellings()).toHaveLength(1);
  await mend();
  await desk.pass(MINUTE);
  await desk.step();
  expect(told().filter((text) => text.includes(goesOn(whose)))).toHaveLength(1);
  expect(await desk.sql('select * from set_aside')).toEqual([]);
  expect(desk.problems).toEqual([]);
}

describeEachDatabase("an error in folding one task's alarms", (kind) => {
  test('alerts, keeps its events in order, and holds up no other task', async () => {
    const desk = await twoTasks({}, { kind });
    const mend = await plantFault(desk.db, 'alarms', 'insert', `new.task_id = ${desk.badId}`);
    await desk.failBoth();
    await desk.finish('bad', 'done');
    await desk.step();
    expect(desk.subjects('good')).toEqual(['Alarm: good failed']);
    expect((await desk.mailbox.nth(ADMIN, 1)).text).toMatch(/The alarms of "bad" .*: planted fault/);
    await expectToHeal(desk, mend);
    expect(await desk.alarms({ task: 'bad' })).toMatchObject([{ kind: 'error', state: 'resolved' }]);
  });
});

describeShared('an error that belongs to one item sets it aside', () => {
  test("among the events that a Doer's sync folds", async () => {
    const desk = await twoTasks();
    const mend = await plantFault(desk.db, 'alarms', 'insert', `new.task_id = ${desk.badId}`);
    await desk.failBoth();
    await desk.sql('select fold_a_few_alarm_events()');
    expect([await desk.kinds('bad'), await desk.kinds('good')]).toEqual([[], ['error']]);
    await desk.step();
    await expectToHeal(desk, mend);
  });

  test('in reminding', async () => {
    const desk = await twoTasks();
    await desk.failBoth();
    await desk.failBoth();
    await desk.step();
    const mend = await plantFault(desk.db, 'alarms', 'update', `new.task_id = ${desk.badId}`);
    await desk.pass(HOUR);
    expect(desk.subjects('good').at(-1)).toBe('Reminder: good failed (2 times)');
    await expectToHeal(desk, mend);
    expect(desk.subjects('bad').at(-1)).toBe('Reminder: bad failed (2 times)');
  });

  test('in resolving alarms that kept coming back', async () => {
    const desk = await twoTasks();
    for (let round = 0; round < 4; round++) {
      await desk.failBoth();
      for (const name of ['bad', 'good']) await desk.finish(name, 'done');
    }
    await desk.step();
    const mend = await plantFault(desk.db, 'alarms', 'update', `new.task_id = ${desk.badId}`);
    await desk.pass(HOUR);
    expect([await desk.kinds('bad'), await desk.kinds('good')]).toEqual([['error'], []]);
    await expectToHeal(desk, mend);
    expect(await desk.kinds('bad')).toEqual([]);
  });

  test.each([
    ['working out', 'update'],
    ['judging', 'delete'],
  ])('in %s deadlines', async (_, write) => {
    const desk = await twoTasks({ deadline: '06:00' });
    const mend = await plantFault(desk.db, 'deadline_watch', write, `old.task_id = ${desk.badId}`);
    await desk.pass(24 * HOUR);
    expect([await desk.kinds('bad'), await desk.kinds('good')]).toEqual([['set-aside'], ['deadline']]);
    await expectToHeal(desk, mend, 'bad');
    expect(await desk.kinds('bad')).toEqual(['deadline']);
  });

  test('in a deadline whose zone this Doer does not know', async () => {
    const desk = await createDesk();
    const definition = { name: 'lunar', job: { wait: '0s' }, deadline: '06:00' };
    await desk.sql('select apply_changes($1)', [{ tasks: [{ definition, timezone: 'Moon/Tycho' }] }]);
    await desk.step();
    expect(await desk.alarms({ task: 'lunar' })).toMatchObject([
      { kind: 'set-aside', message: expect.stringContaining('Moon/Tycho') },
    ]);
  });

  test('in watching suspensions', async () => {
    const desk = await twoTasks({ schedule: { once: '2099-01-01 00:00:00' } });
    await desk.belfry.tasks.suspend({ names: ['bad', 'good'] });
    const mend = await plantFault(desk.db, 'suspension_watch', 'delete', `old.task_id = ${desk.badId}`);
    await desk.pass(25 * HOUR);
    expect([await desk.kinds('bad'), await desk.kinds('good')]).toEqual([['set-aside'], ['suspended']]);
    await expectToHeal(desk, mend, 'bad');
    expect(await desk.kinds('bad')).toEqual(['suspended']);
  });

  test('in watching waiting runs, with an alert if the task can be given no alarm', async () => {
    const desk = await twoTasks();
    for (const name of ['bad', 'good']) await desk.sql('select request_run($1)', [name]);
    await desk.sql(
      "update live_runs set state = 'waiting', following_at = clock(), planned_at = clock() - interval '1 hour'",
    );
    const mend = await plantFault(desk.db, 'alarm_events', 'insert', `new.task_id = ${desk.badId}`);
    await desk.step();
    expect([await desk.kinds('bad'), await desk.kinds('good')]).toEqual([[], ['waiting']]);
    expect((await desk.mailbox.nth(ADMIN, 1)).text).toContain('"bad"');
    await expectToHeal(desk, mend);
    expect(await desk.kinds('bad')).toEqual(['waiting']);
  });

  test.each([
    ['claiming', 'new.claimed_by is not null', []],
    ['recording', 'new.sent_at is not null', ['Alarm: bad failed']],
  ])('in %s a delivery, which is sent once', async (_, condition, sentMeanwhile) => {
    const desk = await twoTasks();
    const toBad = `new.recipient = '"bad@example.com"' and ${condition}`;
    const mend = await plantFault(desk.db, 'deliveries', 'update', toBad);
    await desk.failBoth();
    await desk.step();
    await desk.step();
    expect([desk.subjects('bad'), desk.subjects('good')]).toEqual([sentMeanwhile, ['Alarm: good failed']]);
    await expectToHeal(desk, mend);
    expect(desk.subjects('bad')).toEqual(['Alarm: bad failed']);
  });

  test('in composing a notice, and the rest of its mail goes', async () => {
    const desk = await twoTasks({ alarmTo: 'team@example.com' });
    await desk.failBoth();
    await desk.sql('select fold_a_few_alarm_events()');
    const setZone = (zone) =>
      desk.sql(
        `update notices set content = content || jsonb_build_object('timezone', $1::text) where content ->> 'task' = 'bad'`,
        [zone],
      );
    await setZone('Moon/Tycho');
    await desk.step();
    expect(desk.subjects('team')).toEqual(['Alarm: good failed']);
    await expectToHeal(desk, () => setZone('UTC'));
    expect(desk.subjects('team')).toEqual(['Alarm: good failed', 'Alarm: bad failed']);
  });

  const firstPage = 'old.id = 1';
  const setTime = (desk, at) => desk.sql('update log_queue set steps[1].at = $1 where id = 1', [at]);
  test.each([
    ['claiming', (desk) => plantFault(desk.db, 'log_queue', 'update', firstPage)],
    ['recording', (desk) => plantFault(desk.db, 'log_queue', 'delete', firstPage)],
    ['formatting', (desk) => setTime(desk, 'infinity').then(() => () => setTime(desk, '2030-01-10'))],
  ])('in %s a page for a log agent, which gets each entry once', async (_, plant) => {
    const file = `${tempFolder('log')}/belfry.log`;
    const desk = await twoTasks({}, { settings: { log: { agents: [{ file }] } } });
    const mend = await plant(desk);
    await desk.step();
    await desk.step();
    expect(readFileSync(file, 'utf8')).toContain('created > good');
    await expectToHeal(desk, mend);
    expect(
      readFileSync(file, 'utf8')
        .match(/created > \w+/g)
        .sort(),
    ).toEqual(['created > bad', 'created > good']);
  });
});
