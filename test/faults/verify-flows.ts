import { LIVE_STATUSES } from '../../src-main/model/runs/run.ts';
import { startedByLead } from './clock-steps.ts';
import { named } from './evidence.ts';
import type { World } from './faults.ts';
import { FLOW_GROUP } from './flow-workload.ts';
import type { HistoryRecord } from './history.ts';
import { readPasses } from './passes.ts';
import { findUntrueSteps } from './step-reasons.ts';
import { findStartsBeforeNeeds, findUnaskedRepeats } from './step-starts.ts';

export const FLOW_CHECKS = ['startedBeforeNeeds', 'repeatedUnasked', 'leftWaiting'] as const;

export async function verifyFlows(world: World, history: HistoryRecord[]) {
  const passes = await readPasses(world, history);
  const placed = new Set(passes.flatMap((pass) => pass.starts));
  const tasks = new Set(world.flows.flatMap((flow) => flow.parts.map((part) => part.task)));
  // A handler that ran because the clock had jumped over its starter outlives that pass.
  const strays = world.evidence
    .starts()
    .filter((start) => tasks.has(start.task) && !placed.has(start) && !startedByLead(start, world.leads));
  const dropped = world.operator.requests.filter(
    ({ flow, date }) => !passes.some((pass) => pass.flow === flow && pass.shown.businessDate === date),
  );
  const live = await world.firm.belfry.runs.list({ group: FLOW_GROUP, status: [...LIVE_STATUSES] });
  const unended = live.rows.filter(({ id }) => !history.some((record) => record.id === id));
  const steps = passes.flatMap((pass) => pass.shown.steps);
  return {
    violations: {
      startedBeforeNeeds: passes.flatMap(findStartsBeforeNeeds),
      repeatedUnasked: [
        ...passes.flatMap(findUnaskedRepeats),
        ...strays.map((start) => `${named(start)} started in no flow run`),
      ],
      leftWaiting: [
        ...passes.flatMap((pass) => findUntrueSteps(pass, passes)),
        ...dropped.map(({ flow, date }) => `${flow.starter} was requested for ${date}, and has no flow run`),
        ...unended.map(({ task, id, message }) => `${task} still has the live run ${id}: ${message}`),
      ],
    },
    figures: {
      flowRuns: passes.length,
      stepJobsStarted: placed.size,
      steps: countEach(
        steps.map(({ status, code }) => (code && code !== status ? `${status}: ${code}` : status)),
      ),
      lostStepRuns: countEach(
        history
          .filter(({ task, wasLost }) => wasLost && tasks.has(task))
          .map((run) => run.cause ?? run.status),
      ),
      mends: countEach(world.operator.mends.map(({ action }) => action)),
    },
  };
}

export function countEach(names: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of names.toSorted()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
