import { setTimeout as sleep } from 'node:timers/promises';
import { BelfryError } from '../model/errors.ts';
import { type FlowRun, type Step, shownName } from '../model/flows/flow-run.ts';
import { isLive, LIVE_STATUSES, type Run } from '../model/runs/run.ts';
import type { Operations } from '../operations/table.ts';
import type { OwnDoer } from './own-doer.ts';
import { warn } from './print.ts';
import { showProgress } from './progress.ts';

export type FlowRunWithSteps = FlowRun & { steps: Step[] };

const POLL_MS = 200;
const MOST_FAILURES_NAMED = 10;
/** Waits that the flow run's own progress ends, and that are not worth a line. */
const PASSING_WAITS = [null, 'need', 'timing'];

/** Says what becomes of each step, until the run's flow run is done, failed or skipped. Nothing if it has none. */
export async function followFlowRun(
  belfry: Operations,
  { id }: Run,
  ownDoer: OwnDoer | undefined,
): Promise<FlowRunWithSteps | undefined> {
  const tell = stepTeller();
  let seemedOver = false;
  for (;;) {
    const began = performance.now();
    const run = await belfry.runs.get({ id });
    const flowRun = await findFlowRun(belfry, id);
    if (!flowRun && !isLive(run.status)) return undefined;
    if (flowRun) {
      tell(flowRun);
      const isOver = ['done', 'failed', 'skipped'].includes(flowRun.status);
      // A second look, since a Doer may be about to start what follows a failure.
      if (isOver && (seemedOver || (flowRun.status === 'done' && !isLive(run.status)))) return flowRun;
      seemedOver = isOver;
    }
    await ownDoer?.serve(flowRun ? await liveRunsOf(belfry, flowRun) : [run]);
    // A large flow run is slow to read, and must not keep the database busy.
    await sleep(Math.max(POLL_MS, 4 * Math.min(1000, performance.now() - began)));
  }
}

/** A request has no flow run until a Doer takes note of it. */
function findFlowRun(belfry: Operations, runId: number): Promise<FlowRunWithSteps | undefined> {
  return belfry.flows.get({ runId }).catch((error: unknown) => {
    if (error instanceof BelfryError && error.kind === 'not-found') return undefined;
    throw error;
  });
}

async function liveRunsOf(belfry: Operations, { steps, businessDate }: FlowRunWithSteps): Promise<Run[]> {
  const ids = new Set(steps.flatMap(({ runIds }) => runIds));
  const { rows } = await belfry.runs.list({ status: [...LIVE_STATUSES], businessDate, limit: 5000 });
  return rows.filter(({ id }) => ids.has(id));
}

/** A wait is told only once it has lasted from one look to the next. */
function stepTeller(): (flowRun: FlowRunWithSteps) => void {
  const seen = new Map<number | null, string>();
  const told = new Map<number | null, string>();
  return ({ flow, steps, finishedCount, stepCount, status: flowStatus, reason: flowReason }) => {
    const note = (key: number | null, line: string, isWait: boolean): void => {
      if (told.get(key) !== line && (!isWait || seen.get(key) === line)) {
        warn(line);
        told.set(key, line);
      }
      seen.set(key, line);
    };
    if (flowReason && ['waiting', 'running'].includes(flowStatus))
      note(null, `${shownName(flow)}: ${flowReason}`, true);
    for (const { id, task, status, code, reason } of steps) {
      if (status === 'waiting' && PASSING_WAITS.includes(code)) continue;
      note(id, `${shownName(task)}: ${status}${reason ? `. ${reason}` : ''}`, status === 'waiting');
    }
    showProgress({ label: 'Steps finished', done: finishedCount, total: stepCount });
  };
}

export function describeFlowRunEnd({ flow, businessDate, status, reason, steps }: FlowRunWithSteps): string {
  const failed = steps.filter((step) => step.status === 'failed');
  const lines = failed
    .slice(0, MOST_FAILURES_NAMED)
    .map(({ task, reason: why }) =>
      `${task === null ? 'A step in another group' : `Step "${task}"`} failed. ${why ?? ''}`.trim(),
    );
  if (failed.length > lines.length) lines.push(`So did ${failed.length - lines.length} more.`);
  const name = flow === null ? 'The flow run' : `"${flow}"`;
  const ending = `${name} for ${businessDate} ${status === 'failed' ? 'has' : 'is'} ${status}.`;
  return [reason && failed.length === 0 ? `${ending} ${reason}` : ending, ...lines].join('\n');
}
