// A flood of tasks that are due ten times a second, and what becomes of other work beside it.
//   --tasks LIST     the sizes of the flood. Give one that the machine can carry, to compare with
//   --overlap LIST   some of skip, parallel, queue
//   --seconds N      how long each flood is watched
//   --wait DURATION  how long each of its jobs takes
//   --slots N
import { cpus, loadavg } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { type Belfry, connect } from '../src-main/library/connect.ts';
import { openSharedDatabase } from '../src-main/store/connections/shared-database.ts';
import setUp from '../test/support/global-setup.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { cleanUpNow, tempFolder } from '../test/support/scratch.ts';
import { SLOTS } from './contender.ts';
import { startDoerProcess, taskFile } from './contenders/belfry.ts';
import { figure, memoryOf, printTable, processorSecondsOf } from './figures.ts';

const { values: options } = parseArgs({
  options: {
    tasks: { type: 'string', default: '500,1000,2000,4000' },
    overlap: { type: 'string', default: 'skip,parallel,queue' },
    seconds: { type: 'string', default: '20' },
    wait: { type: 'string', default: '0s' },
    slots: { type: 'string', default: String(SLOTS) },
  },
});

const PERIOD_MS = 100;
const LEAD_MS = 3000;
/** The flood's first seconds, before Doers know of it, are left out of its rate. */
const ONSET_MS = 4000;
const LONGEST_RECOVERY_MS = Number(options.seconds) * 1000;
const TITLES = [
  'Overlap',
  'Due a second',
  'Done a second',
  'Per processor-second',
  'Turns of a task due each second',
  'Its lateness, p50 / worst (ms)',
  'Request, p50 / worst (ms)',
  'Flow of 3, p50 / worst (ms)',
  'Most live runs',
  'Doer (MB)',
  'Alarms',
  'Told',
  'Recovery (s)',
];

const job = { wait: '0s' };
const BYSTANDERS = [
  { name: 'each second', schedule: { every: '1s' }, job },
  { name: 'on request', overlap: 'parallel', job },
  { name: 'first', overlap: 'parallel', job },
  { name: 'second', after: ['first'], overlap: 'parallel', job },
  { name: 'third', after: ['second'], overlap: 'parallel', job },
];

/** How long after they were due the runs of a task started, for those due in a span. */
const LATENESS = `
  select count(*) as done, percentile_disc(0.5) within group (order by late) as middle, max(late) as worst
  from (
    select date_part('epoch', r.started_at - asked.planned_at) * 1000 as late
    from belfry.runs r join belfry.runs asked on asked.id = r.id and $1 = $2 or $1 <> $2
      and asked.business_date = r.business_date
    where r.task_id = (select id from belfry.tasks where name = $1) and r.status = 'done'
      and asked.task_id = (select id from belfry.tasks where name = $2)
      and asked.planned_at >= belfry.from_ms($3) and asked.planned_at < belfry.from_ms($4)
  ) each_run`;

const FLOOD = `
  select count(*) as done, (select count(*) from belfry.alarms where task_id > 0) as alarms from belfry.runs
  where group_name = 'Flood' and status = 'done' and ended_at between belfry.from_ms($1) and belfry.from_ms($2)`;

/** Each flow run has a date of its own, by which its last step is matched with its request. */
function requestWork(belfry: Belfry, round: number): Promise<unknown> {
  const date = new Date(Date.UTC(2020, 0, 1 + round)).toISOString().slice(0, 10);
  return Promise.all([
    belfry.runs.request({ task: 'on request' }),
    belfry.runs.request({ task: 'first', date, yes: true }),
  ]);
}

async function flood(url: string, overlap: string, size: number): Promise<string[]> {
  const belfry = await connect({ database: url });
  await belfry.database.migrate();
  await belfry.files.apply(taskFile(BYSTANDERS));
  const doer = await startDoerProcess({ url, home: tempFolder('home') }, Number(options.slots));
  const db = openSharedDatabase(url);
  const one = async (text: string, values: unknown[] = []): Promise<Record<string, number>> =>
    (await db.query<Record<string, number>>(text, values))[0] ?? {};
  const processorSeconds = async (): Promise<number> => {
    const backends = await db.query<{ pid: number }>('select pid from pg_stat_activity');
    return processorSecondsOf([doer.pid, ...backends.map(({ pid }) => pid)]);
  };
  const liveRuns = async (): Promise<number> =>
    (await one("select count(*) from belfry.live_runs where group_name = 'Flood'")).count ?? 0;
  const isTold = async (): Promise<boolean> => Boolean((await belfry.health.check()).overload);

  try {
    const start = Math.ceil((Date.now() + LEAD_MS + size / 2) / 1000) * 1000;
    const end = start + Number(options.seconds) * 1000;
    const schedule = { every: `${PERIOD_MS}ms`, start: new Date(start).toISOString() };
    const keys = { group: 'Flood', schedule, overlap, job: { wait: options.wait } };
    await belfry.files.apply(
      taskFile(Array.from({ length: size }, (_, index) => ({ name: `flood-${index}`, ...keys }))),
    );
    await delay(start - Date.now());
    let onset: { at: number; seconds: number } | undefined;
    let mostLive = 0;
    for (let round = 0; Date.now() < end; round++) {
      if (!onset && Date.now() >= start + ONSET_MS)
        onset = { seconds: await processorSeconds(), at: Date.now() };
      await Promise.all([requestWork(belfry, round), delay(Math.min(1000, end - Date.now()))]);
      mostLive = Math.max(mostLive, await liveRuns());
    }
    const [seconds, watchedUntil] = [await processorSeconds(), Date.now()];
    const [memory, told] = [memoryOf(doer.pid), await isTold()];

    await belfry.tasks.suspend({ group: 'Flood' });
    const suspendedAt = Date.now();
    while (Date.now() < suspendedAt + LONGEST_RECOVERY_MS && ((await liveRuns()) > 0 || (await isTold())))
      await delay(500);
    const recovery = (Date.now() - suspendedAt) / 1000;

    const { done = 0, alarms = 0 } = await one(FLOOD, [onset?.at, watchedUntil]);
    const lateness = (task: string, asked = task) => one(LATENESS, [task, asked, start, end]);
    const spread = ({ middle, worst }: Record<string, number>): string =>
      `${figure(middle ?? Number.NaN)} / ${figure(worst ?? Number.NaN)}`;
    const ticks = await lateness('each second');
    return [
      overlap,
      figure((size * 1000) / PERIOD_MS),
      figure((done * 1000) / (watchedUntil - (onset?.at ?? Number.NaN))),
      figure(done / (seconds - (onset?.seconds ?? Number.NaN))),
      `${ticks.done} of ${options.seconds}`,
      spread(ticks),
      spread(await lateness('on request')),
      spread(await lateness('third', 'first')),
      ...[mostLive, memory, alarms].map(figure),
      told ? 'yes' : 'no',
      figure(recovery),
    ];
  } finally {
    await doer.stop();
    await Promise.all([belfry.close(), db.close()]);
  }
}

const tearDown = setUp();
try {
  const server = await startPostgres(['fsync = on']);
  console.log(
    `${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}, load average ${loadavg()[0]?.toFixed(1)}\n`,
  );
  printTable(TITLES, []);
  for (const overlap of options.overlap.split(',')) {
    for (const size of options.tasks.split(',').map(Number)) {
      await server.admin(`create database ${overlap}${size}`);
      console.log(`| ${(await flood(server.url(`${overlap}${size}`), overlap, size)).join(' | ')} |`);
      await server.admin(`drop database ${overlap}${size} with (force)`);
    }
  }
} finally {
  await cleanUpNow();
  await tearDown();
}
