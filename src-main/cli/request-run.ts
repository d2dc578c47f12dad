import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { openSession } from '../library/connect.ts';
import { createClient } from '../model/client.ts';
import { BelfryError } from '../model/errors.ts';
import { isFlow } from '../model/flows/flow.ts';
import type { Run } from '../model/runs/run.ts';
import { DEFAULT_MISSED_AFTER } from '../model/tasks/task.ts';
import { durationMs } from '../model/time/duration.ts';
import type { Requested } from '../operations/runs/request.ts';
import type { Operations } from '../operations/table.ts';
import { describeFlowRunEnd, type FlowRunWithSteps, followFlowRun } from './follow-flow-run.ts';
import { outputOf, printOutput } from './follow-output.ts';
import { type OwnDoer, startOwnDoer, suitsOwnDoer } from './own-doer.ts';
import { printJson, say, warn } from './print.ts';
import { connectOptions } from './with-client.ts';

const DOER_POLL_MS = 100;
/** A shorter wait is not worth a remark. */
const QUIET_WAIT_MS = 1000;

export interface RequestOptions {
  wait?: boolean;
  json?: boolean;
  /** The wait goes on to the end of the run's flow run. */
  downstream?: boolean;
}

type EndedRun = Run & { flowRun?: FlowRunWithSteps };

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
    if (!options.wait) {
      if (options.json) printRuns(runs);
      else say(runs.map(({ id }) => `Requested run ${id}.`).join('\n'));
      return;
    }

    const ownDoer = runsHere ? await startOwnDoer(session, belfry, runs) : undefined;
    try {
      if (!doerAlive && !runsHere) await waitForDoer(belfry, run.id);
      reportEnds(await followRuns(belfry, runs, options, ownDoer), options);
    } finally {
      await ownDoer?.stop();
    }
  } finally {
    await session.close();
  }
}

/** The JSON of a fan-out is its first run, with all of them under `runs`. */
function printRuns(runs: Run[]): void {
  printJson(runs.length > 1 ? { ...runs[0], runs } : runs[0]);
}

function reportEnds(ended: EndedRun[], { json }: RequestOptions): void {
  const isDone = ({ flowRun, status }: EndedRun): boolean => (flowRun?.status ?? status) === 'done';
  const words = (runs: EndedRun[]): string => [...new Set(runs.map(endOf))].join('\n');
  const doneFlows = ended.filter((run) => run.flowRun && isDone(run));
  if (json) printRuns(ended);
  else if (doneFlows.length > 0) say(words(doneFlows));
  const failed = ended.filter((run) => !isDone(run));
  if (failed.length > 0) throw new BelfryError('refused', words(failed));
}

function endOf({ id, target, status, message, flowRun }: EndedRun): string {
  if (flowRun) return describeFlowRunEnd(flowRun);
  return `Run ${id}${target && ` (${target})`} ended as ${status}${message ? `: ${message}` : '.'}`;
}

async function followRuns(
  belfry: Operations,
  runs: Run[],
  { json, downstream }: RequestOptions,
  ownDoer: OwnDoer | undefined,
): Promise<EndedRun[]> {
  const { definition } = await belfry.runs.get({ id: runs[0]?.id ?? 0 });
  const isNamedFlow = definition !== null && isFlow(definition);
  const hasDates = runs.some(({ businessDate }) => businessDate !== runs[0]?.businessDate);
  const ended: EndedRun[] = [];
  for (const requested of runs) {
    const { id, target, businessDate } = requested;
    if (target || hasDates) warn(`[${[hasDates && businessDate, target].filter(Boolean).join(' ')}]`);
    if (!isNamedFlow) {
      await waitForStart(belfry, id, ownDoer);
      const to = json ? process.stderr : process.stdout;
      await printOutput(outputOf(belfry, id, true), { to, readToEnd: true });
    }
    const isLastOfDate = requested === runs.findLast((run) => run.businessDate === businessDate);
    const flowRun =
      isNamedFlow || (downstream && isLastOfDate)
        ? await followFlowRun(belfry, requested, ownDoer)
        : undefined;
    const { definition: _, ...run } = await belfry.runs.get({ id });
    ended.push({ ...run, ...(flowRun && { flowRun }) });
  }
  return ended;
}

/** Says what a run waits for, each time that changes. */
async function waitForStart(belfry: Operations, id: number, ownDoer: OwnDoer | undefined): Promise<void> {
  const began = performance.now();
  let told: string | null = null;
  for (;;) {
    const run = await belfry.runs.get({ id });
    if (run.status !== 'waiting' || run.startedAt) return;
    await ownDoer?.serve([run]);
    const waited = performance.now() - began;
    if (waited > QUIET_WAIT_MS && run.message && run.message !== told) {
      warn(`Run ${id} has not started. ${run.message}`);
      told = run.message;
    }
    await sleep(Math.min(500, 20 + waited / 10));
  }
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
