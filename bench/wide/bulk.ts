// Work on every task at once, while a Doer runs a task each second.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { taskFileText } from '../../src-main/importers/task-file-text.ts';
import type { TaskFile } from '../../src-main/model/tasks/task-file.ts';
import { DAY_MS } from '../../src-main/model/time/day.ts';
import { openSharedDatabase } from '../../src-main/store/connections/shared-database.ts';
import { tempFolder } from '../../test/support/scratch.ts';
import { until } from '../../test/support/until.ts';
import { startDoerProcess } from '../contenders/belfry.ts';
import { figure, printTable } from '../figures.ts';
import { runBelfry } from './command.ts';
import { madeUpTask } from './firm.ts';
import { elapsed, type Trial } from './trial.ts';

const SIZES = [10_000, 100_000];
const TICK = { name: 'tick', schedule: { every: '1s' }, overlap: 'parallel', job: { wait: '0s' } };

/** Five runs of each task, too old to keep. The latest of a task's is always kept. */
const OLD_RUNS = `
  insert into belfry.runs (id, task_id, revision_id, group_name, trigger, request_id, nominal_at, planned_at, business_date, target, status, ended_at)
  select nextval('belfry.run_ids'), id, revision_id, group_name, 'schedule', 0, at, at, at::date, '', 'done', at
  from generate_series(now() - interval '505 days', now() - interval '501 days', '1 day') at, belfry.tasks where group_name like 'Team %'`;

/** A run that is still to be recorded counts as late by its wait so far. */
const TICKS = `
  select count(*) filter (where status not in ('done', 'started', 'waiting')) as passed,
    belfry.to_ms(timestamptz 'epoch' + max(coalesce(started_at, ended_at, now()) - planned_at)) as worst
  from belfry.run_history where task_id = (select id from belfry.tasks where name = 'tick') and planned_at >= $1`;

interface Step {
  ms: number;
  peak: number;
  worst: number;
  passed: number;
}

async function stepsAt({ server, only }: Trial, size: number): Promise<Map<string, Step>> {
  await server.admin('drop database if exists bulk');
  await server.admin('create database bulk');
  const [url, folder] = [server.url('bulk'), tempFolder('bulk')];
  const db = openSharedDatabase(url);
  const belfry = async (...args: string[]): Promise<number> =>
    (await runBelfry(url, args, { weigh: true })).peak;
  const file = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const tasks = Array.from({ length: size }, (_, index) => madeUpTask(index));
  const taskFile = file('tasks.yaml', taskFileText({ tasks } as TaskFile));
  const crontab = file(
    'crontab',
    tasks.map((_, index) => `${index % 60} ${index % 23} * * 1-5 /opt/job-${index}\n`).join(''),
  );
  const inDays = (days: number): string => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);
  const steps = new Map<string, Step>();

  async function step(title: string, work: () => Promise<number>): Promise<void> {
    if (steps.size > 0 && !only.test(title)) return;
    const since = new Date().toISOString();
    let peak = Number.NaN;
    const ms = await elapsed(async () => (peak = await work()));
    await delay(1500);
    const [ticks] = await db.query<Pick<Step, 'worst' | 'passed'>>(TICKS, [since]);
    steps.set(title, { ms, peak, worst: ticks?.worst ?? Number.NaN, passed: ticks?.passed ?? 0 });
    console.error(`${title} at ${size}: ${figure(ms / 1000)} s`);
  }

  await belfry('db', 'migrate');
  await belfry('apply', file('tick.json', JSON.stringify({ tasks: [TICK] })));
  const doer = await startDoerProcess({ url, home: folder });
  try {
    await delay(2000);
    await step('apply', () => belfry('apply', taskFile));
    await step('apply, unchanged', () => belfry('apply', taskFile));
    await step('export', () => belfry('export'));
    await step('forecast of a week', () => belfry('forecast', '--from', inDays(2), '--until', inDays(9)));
    await step('holiday change, until re-planned', async () => {
      const holidaySets = [{ days: [3, 4, 5].map((days) => ({ date: inDays(days), name: 'Closed' })) }];
      const peak = await belfry('apply', file('holidays.json', JSON.stringify({ holidaySets })));
      const stale = () => db.query('select from belfry.plans where stale limit 1');
      await until(async () => (await delay(200, stale())).length === 0, { timeoutMs: 600_000 });
      return peak;
    });
    if (only.test('retention')) await db.query(OLD_RUNS);
    await step('retention', () => belfry('run', 'belfry-retention', '--wait'));
    await step('import crontab', () => belfry('import', 'crontab', crontab));
    return steps;
  } finally {
    await doer.stop();
    await db.close();
    await server.admin('drop database bulk with (force)');
  }
}

export async function bulk(trial: Trial): Promise<void> {
  const sizes: Map<string, Step>[] = [];
  for (const size of SIZES) sizes.push(await stepsAt(trial, size));
  const rows = [...(sizes[0]?.keys() ?? [])].map((title) => {
    const steps = sizes.flatMap((each) => each.get(title) ?? []);
    const both = (of: (step: Step) => number): string => steps.map((step) => figure(of(step))).join(' / ');
    const growth = (steps[1]?.ms ?? Number.NaN) / (steps[0]?.ms ?? Number.NaN);
    return [
      title,
      both(({ ms }) => ms / 1000),
      figure(growth),
      both(({ peak }) => peak),
      both(({ worst }) => worst),
      both(({ passed }) => passed),
    ];
  });
  printTable(
    [
      '10,000 / 100,000 tasks',
      'Time (s)',
      'Growth',
      "The command's memory (MB)",
      'Latest due run (ms)',
      'Due runs not run',
    ],
    rows,
  );
}
