import Ajv from 'ajv';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { readTaskFile } from '../../src-main/importers/task-file.ts';
import { MOST_STEPS } from '../../src-main/model/flows/flow.ts';
import { whyExitCodeIsImpossible } from '../../src-main/model/flows/impossible-exit-code.ts';
import { needsOf } from '../../src-main/model/flows/need.ts';
import { onlyOnSchema } from '../../src-main/model/flows/only-on.ts';
import { foldFlow } from '../../src-main/model/flows/written-flow.ts';
import { scheduleSchema } from '../../src-main/model/schedules/schedule.ts';
import { taskSchema } from '../../src-main/model/tasks/task.ts';
import { taskFileJsonSchema } from '../../src-main/model/tasks/task-file-json-schema.ts';
import { createCalendars } from '../../src-main/schedule/calendars.ts';
import { compileSchedule } from '../../src-main/schedule/compile-schedule.ts';
import { remaining } from '../../src-main/schedule/cursor.ts';
import { describeTask } from '../../src-main/schedule/describe-task.ts';
import { isOnlyOnDay } from '../../src-main/schedule/only-on.ts';
import { findUnevenJoins } from '../../src-main/schedule/uneven-joins.ts';
import { drawnLinks } from '../../src-renderer/graph/drawn-links.ts';
import { END_OF_DAY } from './end-of-day-file.ts';

const job = { command: 'true' };
const read = async (text) =>
  (await readTaskFile({ name: 'f.yaml', bytes: Buffer.from(text) }, '.')).content.tasks;
const faultsOf = (text) =>
  read(text).then(
    () => [],
    (error) => error.message.split('\n'),
  );
const taskOf = (keys) => taskSchema.parse({ name: 't', job, ...keys });
const calendars = createCalendars([{ name: 'LDN', days: [{ date: '2030-05-06' }, { date: '2030-05-31' }] }]);

describe('a flow in a task file', () => {
  test('becomes a row of its own and one for each step', async () => {
    const rows = new Map((await read(END_OF_DAY)).map((task) => [task.name, task]));
    expect(rows.get('eod')).toMatchObject({ job: { flow: true }, deadline: '06:00' });
    expect(rows.get('eod/load')).toEqual({
      name: 'eod/load',
      flow: 'eod',
      group: 'EOD',
      runOn: 'ledger',
      alarmTo: ['ops@example.com'],
      after: ['eod/prices'],
      job: { command: './load.sh' },
    });
    expect(rows.get('eod/pay')).toMatchObject({
      runOn: 'bank',
      after: ['eod/sign-off', { task: 'eod/pay', date: 'previous' }],
    });
    expect(rows.get('eod/repair').after).toEqual([{ task: 'eod/check', exitCode: [4] }]);
  });

  test('fits the JSON Schema, which knows the keys of a flow and of a step', () => {
    const fits = new Ajv({ strict: false }).compile(taskFileJsonSchema());
    expect(fits(load(END_OF_DAY))).toBe(true);
    expect(fits({ flows: [{ name: 'a', lock: 'x', steps: [] }] })).toBe(false);
    expect(
      fits({ flows: [{ name: 'a', steps: [{ name: 'b', job, after: { task: 'c', onn: 'done' } }] }] }),
    ).toBe(false);
  });

  test('a short name means its own step, and a slash the task outside', async () => {
    const steps = [
      { name: 'load', after: ['/load', 'other'], job },
      { name: 'both', after: ['load'], job: { composite: [{ task: 'load' }, { task: '/load' }] } },
    ];
    const [flow, ...rows] = await read(JSON.stringify({ flows: [{ name: 'f', steps }] }));
    expect(rows.map(({ after }) => after)).toEqual([['load', 'other'], ['f/load']]);
    expect(rows[1].job).toEqual({ composite: [{ task: 'f/load' }, { task: 'load' }] });
    expect(foldFlow(flow, rows)).toEqual({ name: 'f', steps });
  });

  test('names keep their spelling', async () => {
    const rows = await read(
      'flows: [{ name: 007, steps: [{ name: 01, job: { wait: 0s } }, { name: 02, after: [01, { task: 01, on: ended }], job: { wait: 0s } }] }]',
    );
    expect(rows[2]).toMatchObject({ name: '007/02', after: ['007/01', { task: '007/01', on: 'ended' }] });
  });

  test.each([
    ['schedule: { every: 1m }', 'schedule: A step cannot have a schedule'],
    ['group: Other', "group: A step is in its flow's group, which has none."],
    ['after: b', 'after[0]: A task cannot wait for itself.'],
    ['after: [a, f]', 'after[1]: A step cannot wait for its own flow'],
    [
      'after: { task: a, on: faild }',
      'after[0].on: "faild" is not one of done, failed, ended. Did you mean "failed"?',
    ],
    ['after: { task: a, exitCode: [] }', 'after[0].exitCode: This cannot be empty.'],
    ['onAny: true', 'onAny: "onAny" goes only with "after".'],
    ['onlyOn: {}', 'onlyOn: "onlyOn" needs one of'],
    ['onlyOn: { weekly: { days: mon, at: "09:00" } }', 'onlyOn.weekly: "at" is not a known key.'],
    ['steps: []', 'steps: A flow goes in the top-level list "flows", and flows do not nest.'],
    ['flow: g', '"flow" is not a known key.'],
  ])('a step with %s is refused at its line', async (line, fault) => {
    const text = `flows:\n- name: f\n  steps:\n  - { name: a, job: { wait: 0s } }\n  - name: b\n    job: { wait: 0s }\n    ${line}\n`;
    expect(await faultsOf(text)).toEqual([expect.stringContaining(`f.yaml:7: ${fault}`)]);
  });

  test.each([
    ['flows:\n- name: f\n  lock: x\n  steps: []', 'f.yaml:3: "lock" is not a known key.'],
    ['flows:\n- name: f', 'f.yaml:2: steps: This is required.'],
    [
      'flows:\n- name: f\n  schedule: { every: 1m }\n  timezone: UTC\n  steps: []',
      'f.yaml:4: timezone: "timezone" is for a task with no schedule.',
    ],
    ['tasks:\n- name: f\n  job: { flow: true }', 'f.yaml:3: job: A flow goes in the top-level list'],
    [
      'tasks: [{ name: f/a, job: { wait: 0s } }]\nflows:\n- name: f\n  steps:\n  - { name: a, job: { wait: 0s } }',
      'f.yaml:5: name: Another task, flow or step is also called "f/a".',
    ],
    [
      `flows:\n- name: ${'f'.repeat(199)}\n  steps:\n  - { name: a, job: { wait: 0s } }`,
      'f.yaml:4: name: A name can have at most 200',
    ],
  ])('%j is refused', async (text, fault) => {
    expect(await faultsOf(text)).toEqual([expect.stringContaining(fault)]);
  });

  test('too many steps are one fault, found before any step is checked', async () => {
    expect(await faultsOf(`flows:\n- name: f\n  steps:\n${'  - {}\n'.repeat(MOST_STEPS + 1)}`)).toEqual([
      'f.yaml:3: steps: A flow can have at most 10,000 steps. Split it into several flows.',
    ]);
  });
});

test('a plain need is stored as a name, and its date depends on the schedule', () => {
  const after = [{ task: 'a' }];
  expect(taskOf({ after }).after).toEqual(['a']);
  expect(needsOf(taskOf({ after }))).toEqual([{ task: 'a', on: 'done', date: 'same', optional: false }]);
  expect(needsOf(taskOf({ after, schedule: { every: '1m' } }))[0].date).toBe('latest');
});

test.each([
  [{ exitCode: 4 }, { ...job, okExitCodes: [0, 4] }, undefined],
  [{ exitCode: [0, 4] }, job, 'never done with exit code 4'],
  [{ exitCode: 4, on: 'failed' }, job, undefined],
  [{ exitCode: 0, on: 'failed' }, job, 'never fails with exit code 0'],
  [{ exitCode: 9, on: 'ended' }, job, undefined],
  [{ exitCode: 0 }, { wait: '0s' }, 'has no exit code'],
  [{ exitCode: 0 }, { flow: true }, 'has no exit code'],
  [{ exitCode: 4 }, { composite: [job, { ...job, okExitCodes: [4] }] }, undefined],
  [{ exitCode: 4 }, { retry: [job, job] }, 'never done with exit code 4'],
])('the need %j on the job %j', (keys, awaited, fault) => {
  const [need] = needsOf(taskOf({ after: { task: 'a', ...keys } }));
  expect(whyExitCodeIsImpossible(need, awaited)).toEqual(fault && expect.stringContaining(fault));
});

describe('dayStarts', () => {
  const timetableOf = (keys) =>
    compileSchedule(
      scheduleSchema.parse({ timezone: 'America/New_York', dayStarts: '12:00', ...keys }),
      calendars,
    );
  const datesOf = (timetable, from, until) =>
    [...timetable.between(Date.parse(from), Date.parse(until))].map(({ businessDate }) => businessDate);

  test.each([
    [{ daily: { at: ['02:00', '12:00'] } }, ['2030-03-09', '2030-03-10']],
    [{ cron: '0 11,13 * * *' }, ['2030-03-09', '2030-03-10']],
    [{ every: '12h', start: '2030-03-01 10:00:00' }, ['2030-03-09', '2030-03-10']],
    [{ once: '2030-03-10 11:59:59' }, ['2030-03-09']],
  ])('%j, on the day that clocks change', (keys, dates) => {
    expect(datesOf(timetableOf(keys), '2030-03-10T05:00Z', '2030-03-11T04:00Z')).toEqual(dates);
  });

  test('holidays go by the calendar day, and a moved run keeps its date', () => {
    const daily = { daily: { at: '02:00' }, holidays: 'LDN' };
    const week = ['2030-05-04T04:00Z', '2030-05-08T04:00Z'];
    expect(datesOf(timetableOf({ ...daily, onHoliday: 'skip' }), ...week)).toEqual(['2030-05-06']);
    const moved = timetableOf({ ...daily, onHoliday: 'next' });
    const spent = [Date.parse('2030-05-07T06:00Z')];
    expect(datesOf(remaining(moved, { spent }), ...week)).toEqual(['2030-05-05']);
  });
});

test.each([
  [{ holidays: 'LDN' }, ['05-03', '05-30']],
  [{ weekly: { days: ['sat', 'mon'] } }, ['05-04', '05-06']],
  [{ weekly: { days: 'fri' }, holidays: 'LDN' }, ['05-03']],
  [{ monthly: { day: 'last' } }, ['05-31']],
  [{ monthly: { businessDay: -1 }, holidays: 'LDN' }, ['05-30']],
])('onlyOn %j', (onlyOn, days) => {
  const all = ['05-03', '05-04', '05-06', '05-30', '05-31'];
  expect(all.filter((day) => isOnlyOnDay(onlyOnSchema.parse(onlyOn), `2030-${day}`, calendars))).toEqual(
    days,
  );
});

describe('a join under starters whose dates differ', () => {
  const weekdays = { daily: { at: '17:00' }, onHoliday: 'skip' };
  const above = [
    { name: 'ny', schedule: weekdays },
    { name: 'often', schedule: { every: '1s', onHoliday: 'skip' } },
    { name: 'ldn', schedule: { ...weekdays, holidays: 'LDN' } },
    { name: 'beneath', after: 'ldn' },
    { name: 'asked' },
  ];
  const joinsOf = (keys) => {
    const tasks = [keys, ...above].map(taskOf);
    const known = new Map(tasks.map((task) => [task.name, task]));
    return findUnevenJoins([tasks[0]], known, { calendars, now: Date.parse('2030-01-01') });
  };

  test('is found with the dates that it loses', () => {
    expect(joinsOf({ after: ['ny', 'beneath'] })).toEqual([
      { task: 't', unplanned: 'beneath', dates: ['2030-05-06', '2030-05-31'] },
    ]);
  });

  test.each([
    { after: ['ny', { task: 'ldn', optional: true }] },
    { after: ['ny', { task: 'ldn', date: 'latest' }] },
    { after: ['ny', 'ldn'], onAny: true },
    { after: ['ny', 'often', 'asked'] },
  ])('%j is not one', (keys) => expect(joinsOf(keys)).toEqual([]));
});

test('each step says in a sentence what it follows', async () => {
  expect((await read(END_OF_DAY)).slice(1).map(describeTask)).toEqual([
    'When eod starts',
    'After eod/prices',
    'When eod starts, not before 18:30, only on business days of the LDN calendar',
    'After eod/load and eod/fx',
    'After eod/check (exit code 4)',
    'After eod/check (exit code 0) or eod/repair',
    'After eod/sign-off and eod/pay (previous date)',
    'After eod/pay (ended)',
  ]);
});

test('the graph leads a flow to its first steps, marks branches, and leaves out the date before', async () => {
  const link = (kind, needs, task) => ({ kind, needs, task });
  const links = [
    link('flow', 'eod', 'eod/prices'),
    link('flow', 'eod', 'eod/load'),
    link('after', 'eod/check', 'eod/repair'),
    link('after', 'eod/pay', 'eod/pay'),
  ];
  expect(drawnLinks(links, await read(END_OF_DAY))).toEqual([links[0], { ...links[2], isBranch: true }]);
});
