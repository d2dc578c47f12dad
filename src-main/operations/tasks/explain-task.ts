import { isLive, LIVE_STATUSES, RUN_STATUSES, type Run } from '../../model/runs/run.ts';
import { secretsNamedIn } from '../../model/secrets/secret.ts';
import { formatInstant } from '../../model/time/time.ts';
import type { Database } from '../../store/database.ts';
import { readLiveDoers } from '../../store/doers/doers.ts';
import { readPulse } from '../../store/monitoring/status.ts';
import { readWindowsEndingAfter } from '../../store/runs/maintenance.ts';
import { readRunPage } from '../../store/runs/runs.ts';
import type { TaskView } from './task-view.ts';

const LIVE_RUNS_SHOWN = 10;

export async function explainTask(db: Database, task: TaskView): Promise<string[]> {
  const when = (instant: string): string =>
    `${formatInstant(Date.parse(instant), task.timezone)} ${task.timezone}`;
  const pulse = await readPulse(db);
  const [live, ended, doers, windows] = await Promise.all([
    readRunPage(db, { task: task.name, statuses: LIVE_STATUSES, limit: 1000 }),
    readRunPage(db, {
      task: task.name,
      statuses: RUN_STATUSES.filter((status) => !isLive(status)),
      limit: 1,
    }),
    readLiveDoers(db),
    readWindowsEndingAfter(db, pulse.now),
  ]);

  const reasons = [explainStatus(task, when)];
  if (pulse.pausedSince) {
    reasons.push(
      `Scheduling has been paused since ${when(pulse.pausedSince)}, when the database was restored or copied. Resume it with "belfry db resume".`,
    );
  }
  for (const { groupName, startsAt, endsAt, reason } of windows) {
    if ((groupName ?? task.group) !== task.group) continue;
    reasons.push(
      `Its planned times from ${when(startsAt)} until ${when(endsAt)} are passed over for maintenance: ${reason}`,
    );
  }

  const { runOn, job } = task.definition;
  const placed = doers.filter((doer) => !runOn || doer.tags.includes(String(runOn).toLowerCase()));
  const able = placed.filter((doer) => doer.hasKey || secretsNamedIn(job).length === 0);
  if (doers.length === 0) reasons.push('No Doer is alive, so nothing runs. Start one with "belfry doer".');
  else if (placed.length === 0)
    reasons.push(`No Doer that is alive has the name, host, OS or label "${runOn}".`);
  else if (able.length === 0) reasons.push('No Doer that may run it holds the key to its secrets.');
  else if (able.every((doer) => doer.running >= doer.slots))
    reasons.push('Every Doer that may run it is full.');

  reasons.push(
    ...live.rows
      .reverse()
      .slice(0, LIVE_RUNS_SHOWN)
      .map((run) => explainRun(run, when)),
  );
  if (live.rows.length > LIVE_RUNS_SHOWN) {
    reasons.push(
      `${live.next ? 'At least ' : ''}${live.rows.length - LIVE_RUNS_SHOWN} later runs are live too.`,
    );
  }
  reasons.push(...ended.rows.map((run) => explainRun(run, when)));
  return reasons;
}

function explainStatus(task: TaskView, when: (instant: string) => string): string {
  const { suspension, definition } = task;
  if (task.status === 'error')
    return `Its definition cannot be used, so it does not run until it is mended and saved: ${task.error}`;
  if (suspension) {
    const reason = suspension.reason ? `: ${suspension.reason}` : '';
    return `${suspension.by} suspended it at ${when(suspension.at)}${reason}. It runs only on request until it is activated.`;
  }
  const awaited = definition.after?.map((name) => `"${name}"`).join(', ');
  if (task.nextAt)
    return `It is active, and next planned for ${when(task.nextAt)}${awaited ? `, after ${awaited}` : ''}.`;
  if (definition.schedule) return 'Its schedule has no time left to come, so it runs only on request.';
  return awaited
    ? `It has no schedule, and starts after ${awaited}, once all are done for one business date.`
    : 'It is Standby, so it runs only on request.';
}

function explainRun(run: Run, when: (instant: string) => string): string {
  const name = `${run.id}${run.target && ` (${run.target})`}`;
  const state = run.endedAt
    ? `The last run to end was ${name}, planned for ${when(run.plannedAt)}: ${run.status}${run.count > 1 ? `, ${run.count} times` : ''}.`
    : run.status === 'waiting'
      ? `Run ${name} was planned for ${when(run.plannedAt)}.`
      : `Run ${name} is ${run.status === 'overdue' ? 'overdue' : 'running'} on ${run.doer}, since ${when(run.startedAt ?? run.plannedAt)}.`;
  return run.message ? `${state} ${run.message}` : state;
}
