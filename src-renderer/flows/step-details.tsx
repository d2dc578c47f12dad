import type { ReactNode } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import { type Step, shownName } from '../../src-main/model/flows/flow-run.ts';
import { isLive, type Run } from '../../src-main/model/runs/run.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { ActionButtons } from '../parts/action-buttons.tsx';
import { RunBadge, StepBadge } from '../parts/badges.tsx';
import { Link } from '../parts/link.tsx';
import { Facts, Section, SidePanel } from '../parts/screen.tsx';
import { Elapsed, Time } from '../parts/time.tsx';
import { actionsOn } from '../runs/run-actions.ts';
import { remarkOn } from '../runs/run-words.ts';
import { actionsOnStep } from './step-actions.ts';
import './flows.css';

const RUNS_LISTED = 50;

export function lookOf({ status, code }: Step): Step['status'] | 'planned' {
  return code === 'planned' ? code : status;
}

export function StepDetails({ step, steps }: { step: Step; steps: Step[] }): ReactNode {
  const { task: name, reason, after, runIds } = step;
  const task = useQuery(async () => (name === null ? undefined : api.tasks.get({ name })), [name]).data;
  const needs = steps.filter(({ id }) => id !== null && after.includes(id));
  return (
    <SidePanel label="Step" width={330}>
      <Section title={shownName(name)} actions={<StepBadge status={lookOf(step)} />}>
        {reason && <p className="prose">{reason}</p>}
        {task && (
          <div className="row wrap">
            <ActionButtons actions={actionsOnStep(step, task.group)} />
          </div>
        )}
      </Section>
      {name !== null && runIds.length > 0 && <StepRuns task={name} step={step} />}
      {needs.length > 0 && (
        <Section title="Needs">
          <ul className="stack tight step-runs">
            {needs.map((need) => (
              <li key={need.id} className="row">
                <span className="grow truncate">{shownName(need.task)}</span>
                <StepBadge status={need.status} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      {task && (
        <Section title="Details">
          <Facts
            facts={{
              Task: <Link to={{ screen: 'tasks', task: task.name }}>{task.name}</Link>,
              When: task.sentence,
              Since: step.changedAt && <Time at={step.changedAt} />,
            }}
          />
        </Section>
      )}
    </SidePanel>
  );
}

/** Newest first. Only each target's latest run has buttons, as the earlier ones no longer decide the step. */
function StepRuns({ task, step: { runIds, businessDate } }: { task: string; step: Step }): ReactNode {
  const { data } = useQuery(async () => {
    // A wide fan-out is read in one call, so that a failed target is found among the done ones.
    const wide =
      runIds.length > RUNS_LISTED && (await api.runs.list({ task, businessDate, idle: true, limit: 5000 }));
    const found = wide
      ? wide.rows.filter(({ id }) => runIds.includes(id))
      : (await Promise.allSettled(runIds.map((id) => api.runs.get({ id })))).flatMap((read) =>
          read.status === 'fulfilled' ? [read.value] : [],
        );
    return found.toSorted((one, other) => other.id - one.id);
  }, [runIds]);
  if (!data) return null;
  const latest = new Set<Run>(new Map(data.toReversed().map((run) => [run.target, run])).values());
  const isUnsettled = (run: Run): number =>
    Number(isLive(run.status) || (latest.has(run) && run.status !== 'done'));
  const listed = data.toSorted((one, other) => isUnsettled(other) - isUnsettled(one)).slice(0, RUNS_LISTED);
  return (
    <Section
      title="Runs"
      description={runIds.length > listed.length && `${listed.length} of ${counted(runIds.length, 'run')}.`}
    >
      <ol className="stack step-runs">
        {listed.map((run) => (
          <li key={run.id} className="stack tight">
            <div className="row">
              <RunBadge status={run.status} />
              <span className="grow truncate strong">{run.target}</span>
              <Link to={{ screen: 'run', id: run.id }}>Run {run.id}</Link>
              <span className="muted small">
                <Elapsed from={run.startedAt} until={run.endedAt} />
              </span>
            </div>
            {remarkOn(run) && <p className="muted small prose">{remarkOn(run)}</p>}
            {(latest.has(run) || isLive(run.status)) && (
              <div className="row wrap">
                <ActionButtons size="small" actions={actionsOn(run)} />
              </div>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}
