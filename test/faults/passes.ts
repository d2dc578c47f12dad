import type { FlowRun, Step } from '../../src-main/model/flows/flow-run.ts';
import type { Start } from './evidence.ts';
import type { World } from './faults.ts';
import type { Flow } from './flow-workload.ts';
import type { HistoryRecord } from './history.ts';
import type { Mend } from './operator.ts';

/** One pass through a flow: what Belfry shows of it, beside what its jobs and the operator did. */
export interface Pass {
  flow: Flow;
  label: string;
  shown: FlowRun & { steps: Step[] };
  records: HistoryRecord[];
  starts: Start[];
  mends: Mend[];
}

/** A job tells its business date. Only a schedule's passes share one, so Belfry is asked for their runs. */
export async function readPasses(world: World, history: HistoryRecord[]): Promise<Pass[]> {
  const passes: Pass[] = [];
  const flowRuns = await world.firm.db.query<{ id: number; starter: string }>(
    `select f.id, t.name as starter from belfry.flow_runs f
     join belfry.tasks t on t.id = f.starter_id order by f.id`,
  );
  for (const flow of world.flows) {
    const isOfFlow = ({ task }) => task === flow.starter || flow.parts.some((part) => part.task === task);
    const [records, starts] = [history.filter(isOfFlow), world.evidence.starts().filter(isOfFlow)];
    for (const { id } of flowRuns.filter(({ starter }) => starter === flow.starter)) {
      const shown = await world.firm.belfry.flows.get({ id });
      const runIds = new Set([shown.runId, ...shown.steps.flatMap((step) => step.runIds)]);
      const isOwn = (runId: number, date: string) =>
        flow.periods.length > 0 ? runIds.has(runId) : date === shown.businessDate;
      const own = records.filter((record) => isOwn(record.id, record.businessDate));
      passes.push({
        flow,
        label: `flow run ${id}, for ${shown.businessDate}`,
        shown,
        records: own,
        starts: starts.filter((start) => isOwn(start.runId, start.businessDate)),
        mends: world.operator.mends.filter(({ runId }) => own.some((record) => record.id === runId)),
      });
    }
  }
  return passes;
}
