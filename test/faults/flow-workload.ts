import type { Behaviour, Evidence } from './evidence.ts';
import { type Moment, type Period, scheduleOf } from './workload.ts';

export const FLOW_GROUP = 'Flows';

/** The test's own record of a step. */
export interface Part {
  task: string;
  needs: { part: Part; on: 'done' | 'failed' | 'ended' }[];
  targets: string[];
  behaviour: Behaviour;
}

/** The test's own record of a flow. */
export interface Flow {
  name: string;
  isNamed: boolean;
  /** The named flow, or the first of the plain tasks. */
  starter: string;
  parts: Part[];
  /** None if the operator requests it. Each pass then has a business date of its own, which its jobs tell. */
  periods: Period[];
}

/** A fork and its join, with a fan-out on one side, and a handler of each kind. */
function partsOf(prefix: string): Part[] {
  const part = (name: string, needs: Part['needs'], behaviour: Behaviour, targets = ['']): Part => ({
    task: prefix + name,
    needs,
    targets,
    behaviour,
  });
  const done = (...parts: Part[]) => parts.map((above) => ({ part: above, on: 'done' as const }));
  const open = part('open', [], { kind: 'http', failsOneIn: 11 });
  const left = part('left', done(open), { kind: 'http', failsOneIn: 3 });
  const right = part('right', done(open), { kind: 'http', ms: 400, failsOneIn: 7 }, ['x', 'y']);
  const join = part('join', done(left, right), { kind: 'command', ms: 100, failsOneIn: 5 });
  const repair = part('repair', [{ part: left, on: 'failed' }], { kind: 'http', ms: 100 });
  const tidy = part('tidy', [{ part: join, on: 'ended' }], { kind: 'http' });
  return [open, left, right, join, repair, tidy];
}

export function flowsOf(start: number, from: Moment): Flow[] {
  const flow = (name: string, isNamed: boolean, periods: Period[]): Flow => {
    const parts = partsOf(isNamed ? `${name}/` : `${name}-`);
    return { name, isNamed, starter: isNamed ? name : parts[0].task, parts, periods };
  };
  return [
    flow('named', true, []),
    flow('after', false, []),
    flow('scheduled-named', true, [{ start, everyMs: 3000, from }]),
    flow('scheduled-after', false, [{ start: start - 1500, everyMs: 3000, from }]),
  ];
}

/** The `flows` and `tasks` of a task file. */
export function definitionsOf(flows: Flow[], evidence: Evidence) {
  const shortName = ({ task }: Part) => task.split('/').at(-1);
  const stepOf = (part: Part) => ({
    name: shortName(part),
    job: evidence.job(part.behaviour),
    ...(part.needs.length > 0 && {
      after: part.needs.map((need) => ({ task: shortName(need.part), on: need.on })),
    }),
    ...(part.targets.length > 1 && { forEach: { targets: part.targets, spacing: '200ms' } }),
  });
  const startOf = ({ periods: [period] }: Flow) => period && { schedule: scheduleOf(period) };
  return {
    flows: flows
      .filter((flow) => flow.isNamed)
      .map((flow) => ({
        name: flow.name,
        group: FLOW_GROUP,
        ...startOf(flow),
        steps: flow.parts.map(stepOf),
      })),
    tasks: flows
      .filter((flow) => !flow.isNamed)
      .flatMap((flow) =>
        flow.parts.map((part) => ({
          ...stepOf(part),
          group: FLOW_GROUP,
          ...(part.task === flow.starter && startOf(flow)),
        })),
      ),
  };
}
