import { BelfryError, isUnreachable } from '../../src-main/model/errors.ts';
import type { Run } from '../../src-main/model/runs/run.ts';
import { DAY_MS } from '../../src-main/model/time/day.ts';
import type { Firm } from '../support/firm.ts';
import type { Between } from './faults.ts';
import { FLOW_GROUP, type Flow } from './flow-workload.ts';

/** Something that the operator did to a run, or may have done, if the database crashed before it answered. */
export interface Mend {
  action: 'rerun' | 'mark done' | 'mark lost';
  runId: number;
  task: string;
  target: string;
  sent: number;
  /** The steps beneath it that a rerun's preview said would be repeated. */
  repeats: string[];
  rerunId?: number;
}

export type Operator = ReturnType<typeof createOperator>;

const FIRST_DATE = Date.UTC(2001, 0, 1);
/** With this many passes under way, no more are requested. */
const MOST_UNDER_WAY = 4;
const UNDER_WAY = `select distinct business_date from belfry.live_runs where group_name = '${FLOW_GROUP}'`;

/** A late result or a handler may have come first, or the database be away. All else ends the trial. */
export function shrugOff(error: unknown) {
  if (!(error instanceof BelfryError && ['refused', 'question', 'unreachable'].includes(error.kind)))
    throw error;
}

/** Only a result that came first is a reason to refuse it. */
export function markLost({ runs }: Firm['belfry'], id: number) {
  return runs.markLost({ id }).catch(async (cause) => {
    if (isUnreachable(cause) || (await runs.get({ id })).status !== 'lost') throw cause;
    throw new Error(`Run ${id} is lost, and could not be marked so.`, { cause });
  });
}

/** A person who requests flows and mends most of what goes wrong in them, by the product's own operations. */
export function createOperator({ belfry, db }: Firm, flows: Flow[], between: Between) {
  const requests: { flow: Flow; date: string }[] = [];
  const mends: Mend[] = [];
  const dealtWith = new Set<number>();
  const requested = flows.filter((flow) => flow.periods.length === 0);
  const steps = new Set(flows.flatMap((flow) => flow.parts.map((part) => part.task)));
  let passes = 0;

  async function requestNextPass() {
    if ((await db.query(UNDER_WAY)).length > MOST_UNDER_WAY) return;
    const flow = requested[passes % requested.length];
    const date = new Date(FIRST_DATE + passes++ * DAY_MS).toISOString().slice(0, 10);
    await belfry.runs.request({ task: flow.starter, date });
    requests.push({ flow, date });
  }

  async function note(action: Mend['action'], run: Run, act: (mend: Mend) => Promise<unknown>) {
    const mend = {
      action,
      runId: run.id,
      task: run.task,
      target: run.target,
      sent: Date.now(),
      repeats: [],
    };
    mends.push(mend);
    await act(mend).catch((error) => {
      if (!isUnreachable(error)) mends.pop();
      throw error;
    });
  }

  async function rerun(run: Run, beneath: 'only' | 'downstream') {
    const choices = { id: run.id, beneath, yes: ['lost' as const] };
    const listed = (await belfry.runs.previewRerun(choices)).beneath.filter(({ fate }) => fate === 'repeat');
    await note('rerun', run, async (mend) => {
      mend.repeats = listed.map(({ task }) => task as string);
      mend.rerunId = (await belfry.runs.rerun({ ...choices, shown: listed.map(({ id }) => id) })).run.id;
    });
  }

  const responses: ((run: Run) => unknown)[] = [
    (run) => rerun(run, 'downstream'),
    (run) => note('mark done', run, () => belfry.runs.markDone({ id: run.id, reason: 'Done by hand' })),
    (run) => rerun(run, 'only'),
    // Some are left to a late result, and some stay unfinished for the last check.
    () => {},
  ];

  async function mend(run: Run) {
    // That only makes it a failure, which a later round mends.
    if (run.status === 'lost' && run.cause !== 'person' && between(0, 2) === 0)
      return note('mark lost', run, () => markLost(belfry, run.id));
    await responses[dealtWith.add(run.id).size % responses.length](run);
  }

  async function mendLatestFailures() {
    const { rows } = await belfry.runs.list({
      group: FLOW_GROUP,
      status: ['error', 'killed', 'lost'],
      limit: 30,
    });
    for (const run of rows.filter(({ id, task }) => steps.has(task) && !dealtWith.has(id)))
      await mend(run).catch(shrugOff);
  }

  return {
    requests,
    mends,
    async doRound() {
      await requestNextPass().catch(shrugOff);
      await mendLatestFailures().catch(shrugOff);
    },
    /** Whether there has been enough for a trial to mean something. */
    hasDoneEverything: () =>
      requests.length >= 3 * requested.length &&
      ['rerun', 'mark done'].every((wanted) => mends.some(({ action }) => action === wanted)),
  };
}
