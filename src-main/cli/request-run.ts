import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { openSession, type Session } from '../library/connect.ts';
import { createClient } from '../model/client.ts';
import { BelfryError, messageOf } from '../model/errors.ts';
import type { Run } from '../model/runs/run.ts';
import { DEFAULT_MISSED_AFTER } from '../model/tasks/task.ts';
import { durationMs } from '../model/time/duration.ts';
import type { Requested } from '../operations/runs/request.ts';
import type { Operations } from '../operations/table.ts';
import { outputOf, printOutput } from './follow-output.ts';
import { printJson, say, warn } from './print.ts';
import { connectOptions } from './with-client.ts';

const DOER_POLL_MS = 100;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface RequestOptions {
  wait?: boolean;
  json?: boolean;
}

/** Asks for a run and, with `wait`, sees it through. */
export async function requestRun(
  command: Command,
  options: RequestOptions,
  ask: (belfry: Operations) => Promise<Requested>,
): Promise<void> {
  const session = await openSession(connectOptions(command));
  try {
    const belfry = createClient(session.invoke);
    const { run, runs, doerAlive } = await ask(belfry);
    const runsHere =
      !doerAlive && options.wait && session.db.kind === 'embedded' && (await suitsOwnDoer(belfry, run.id));
    if (!doerAlive && !runsHere) {
      warn(
        `No Doer that may run "${run.task}" is alive. The run is missed unless one starts soon: use "belfry doer".`,
      );
    }
    if (!options.wait) return report(runs, options, ({ id }) => `Requested run ${id}.`);

    const stopDoer = runsHere ? await startOwnDoer(session, belfry, runs) : undefined;
    try {
      if (!doerAlive && !runsHere) await waitForDoer(belfry, run.id);
      const ended = await followRuns(belfry, runs, options);
      if (options.json) report(ended, options, endOf);
      const failed = ended.filter(({ status }) => status !== 'done');
      if (failed.length > 0) throw new BelfryError('refused', failed.map(endOf).join('\n'));
    } finally {
      await stopDoer?.();
    }
  } finally {
    await session.close();
  }
}

/** The JSON of a fan-out is its first run, with all of them under `runs`. */
function report(runs: Run[], { json }: RequestOptions, line: (run: Run) => string): void {
  if (json) printJson(runs.length > 1 ? { ...runs[0], runs } : runs[0]);
  else say(runs.map(line).join('\n'));
}

function endOf({ id, target, status, message }: Run): string {
  return `Run ${id}${target && ` (${target})`} ended as ${status}${message ? `: ${message}` : '.'}`;
}

async function followRuns(belfry: Operations, runs: Run[], { json }: RequestOptions): Promise<Run[]> {
  const ended: Run[] = [];
  for (const { id, target } of runs) {
    if (target) warn(`[${target}]`);
    await printOutput(outputOf(belfry, id, true), {
      to: json ? process.stderr : process.stdout,
      readToEnd: true,
    });
    const { definition: _, ...run } = await belfry.runs.get({ id });
    ended.push(run);
  }
  return ended;
}

/** Only a Doer records a request as missed, so with none at all the wait has to end here. */
async function waitForDoer(belfry: Operations, id: number): Promise<void> {
  const { definition } = await belfry.runs.get({ id });
  const patience = definition?.missedAfter ?? DEFAULT_MISSED_AFTER;
  const deadline = performance.now() + durationMs(patience);
  for (;;) {
    const [{ status, message }, { doersAlive }] = await Promise.all([
      belfry.runs.get({ id }),
      belfry.status.pulse(),
    ]);
    if (status !== 'waiting' || doersAlive > 0) return;
    if (performance.now() > deadline)
      throw new BelfryError('refused', `No Doer took run ${id} within ${patience}. ${message ?? ''}`.trim());
    await sleep(DOER_POLL_MS);
  }
}

/** This command's own Doer has no label, and does not run what `runOn` keeps for another. */
async function suitsOwnDoer(belfry: Operations, id: number): Promise<boolean> {
  const runOn = (await belfry.runs.get({ id })).definition?.runOn;
  const { newIdentity } = await import('../doer/identity.ts');
  return runOn === undefined || newIdentity({}).tags.includes(runOn.toLowerCase());
}

/** A Doer for this one request. The first signal kills the runs, and the second forces them. Returns its stop. */
async function startOwnDoer(
  { db, home }: Session,
  belfry: Operations,
  runs: Run[],
): Promise<() => Promise<void>> {
  const { startDoer } = await import('../doer/start-doer.ts');
  const doer = startDoer({
    db,
    home,
    onlyRequest: runs[0]?.requestId,
    onEvent: ({ type, message }) => type === 'problem' && warn(message),
  });
  const stopped = doer.stopped.catch((error: unknown) => warn(messageOf(error)));
  let signals = 0;
  const interrupt = (): void => {
    if (++signals > 1) doer.force();
    // Runs that have ended refuse to be killed, which is fine.
    else void Promise.allSettled(runs.map(({ id }) => belfry.runs.kill({ id })));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  return async () => {
    doer.drain();
    await stopped;
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  };
}
