import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startDoer } from '../../src-main/doer/start-doer.ts';
import { createClient } from '../../src-main/model/client.ts';
import { isLive } from '../../src-main/model/runs/run.ts';
import { invoke } from '../../src-main/operations/invoke.ts';
import type { Operations } from '../../src-main/operations/table.ts';
import { readClock, setClock } from './clock.ts';
import { createTestDatabase, type DatabaseKind } from './database.ts';
import { cleanUpLater, tempFolder } from './scratch.ts';
import { until } from './until.ts';

export type Firm = Awaited<ReturnType<typeof createFirm>>;

/** A fresh database with its operations, and ways to start Doers in this process and to watch runs. */
export async function createFirm(kind: DatabaseKind = 'shared', options = {}) {
  const database = options.database ?? (await createTestDatabase(kind, options));
  const { db, home } = database;
  const belfry: Operations = createClient((name, input) => invoke({ db, home, progress() {} }, name, input));
  const folder = tempFolder('firm');
  const problems: string[] = [];
  await belfry.settings.save({ heartbeat: '200ms' });

  async function doer(choices = {}) {
    const { promise: connected, resolve } = withResolvers();
    const started = startDoer({
      db,
      home,
      jobs: { graceMs: 300 },
      onEvent: ({ type, message }) =>
        type === 'connected' ? resolve() : type === 'problem' && problems.push(message),
      ...choices,
    });
    const stop = () => {
      started.force();
      return started.stopped;
    };
    cleanUpLater(stop);
    await Promise.race([connected, started.stopped]);
    return { ...started, stop };
  }

  /** Oldest first. */
  const runs = async (task, filter = {}) =>
    (await belfry.runs.list({ task, idle: true, limit: 5000, ...filter })).rows.reverse();
  const runWhen = (id, holds) =>
    until(async () => {
      const run = await belfry.runs.get({ id });
      return holds(run) && run;
    });

  return {
    ...database,
    belfry,
    folder,
    problems,
    doer,
    runs,
    runWhen,
    add: (task) => belfry.tasks.save({ task }),
    async edit(name, changes) {
      const { definition, id, revision } = await belfry.tasks.get({ name });
      return belfry.tasks.save({ task: { ...definition, ...changes }, base: { id, revision } });
    },
    request: async (task, more = {}) => (await belfry.runs.request({ task, ...more })).run.id,
    started: (id) => runWhen(id, (run) => run.startedAt !== null),
    ended: (id) => runWhen(id, (run) => !isLive(run.status)),
    runsWhen: (task, holds) =>
      until(async () => {
        const all = await runs(task);
        return holds(all) && all;
      }),
    output: async (id) => (await belfry.runs.output({ id })).pieces.map((piece) => piece.text).join(''),
    /** A job that runs until the test opens its gate. */
    gated: (gate) => ({ command: `while [ ! -e ${gate} ]; do sleep 0.1; done`, cwd: folder }),
    open: (gate) => writeFileSync(join(folder, gate), ''),
    lines: (file) =>
      existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8').split('\n').slice(0, -1) : [],
    /**
     * Stops the clock so shortly before a whole second, `at`, that Doers stage what is planned for it.
     * However slow the machine, that instant comes only with `reach`, which lets the clock run on.
     */
    async nextInstant() {
      const instant = Math.ceil((await readClock(db)) / 1000) * 1000 + 3000;
      await setClock(db, instant - 3000, { stopped: true });
      return { at: new Date(instant).toISOString(), reach: () => setClock(db, instant - 300) };
    },
    /** As if a task had been saved this much earlier, with no Doer there since. */
    async backdate(task, interval) {
      await db.query(
        `update belfry.plans set through = through - $2::interval, opened_at = opened_at - $2::interval, stale = true
         where task_id = (select id from belfry.tasks where name = $1)`,
        [task, interval],
      );
    },
  };
}

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** How many planned times these records stand for. */
export function timesIn(runs) {
  return runs.reduce((sum, run) => sum + run.count, 0);
}

/** A whole second that is at least this far ahead. */
export function secondsAhead(seconds: number) {
  return new Date(Math.ceil(Date.now() / 1000 + seconds) * 1000).toISOString();
}
