import { counted } from '../../model/counted.ts';
import { DAY_MS } from '../../model/time/day.ts';
import { runningOut } from '../../schedule/running-out.ts';
import { readCalendar } from '../../store/holidays/calendar.ts';
import { readHealth } from '../../store/monitoring/status.ts';
import { nothing } from '../inputs.ts';
import { operation } from '../operation.ts';

export interface Finding {
  level: 'warning' | 'critical';
  message: string;
}

const LONGEST_PLANNING_LAG_SECONDS = 60;

function some(count: number, one: string, many: string): string | false {
  return count > 0 && counted(count, one, many);
}

/** Critical: tasks are not being started. Warning: something needs a person. It needs no Doer. */
export const check = operation(nothing, async ({ db }) => {
  const [health, { calendars, now }] = await Promise.all([readHealth(db), readCalendar(db)]);
  const isBehind =
    health.doersAlive > 0 && !health.paused && health.planningLagSeconds > LONGEST_PLANNING_LAG_SECONDS;
  const critical = [
    health.doersAlive === 0 && 'No Doer is alive, so no task will start.',
    health.paused && 'Scheduling is paused after a restore or copy.',
    health.doersAlive > 0 && !health.paused && (health.overload ?? false),
    isBehind && `Doers are ${health.planningLagSeconds} seconds behind the schedule.`,
    health.runs.stalled > 0 &&
      `${counted(health.runs.stalled, 'run is', 'runs are')} stuck waiting for a Doer with a free slot.`,
  ];
  const warnings = [
    health.clockStep !== null && health.clockStep,
    some(health.openAlarms, 'alarm is open.', 'alarms are open.'),
    some(health.openAlerts, 'alert is open.', 'alerts are open.'),
    some(health.failingDeliveries, 'delivery is failing.', 'deliveries are failing.'),
    ...runningOut(calendars.sets, Math.floor(now / DAY_MS)).map(({ message }) => message),
  ];
  const at = (level: Finding['level'], messages: (string | false)[]): Finding[] =>
    messages.flatMap((message) => (message ? { level, message } : []));
  const findings = [...at('critical', critical), ...at('warning', warnings)];
  const status: Finding['level'] | 'ok' = findings[0]?.level ?? 'ok';
  return { status, findings, ...health };
});
