import { summarizeJob } from '../model/jobs/job.ts';
import { scheduleForLog } from '../schedule/describe-schedule.ts';
import type { StoredLog } from '../store/log/log.ts';

export interface LogEntry {
  at: string;
  /** A run's status or step, or what happened to a task. */
  event: string;
  task: string;
  group: string;
  runId: number | null;
  schedule: string;
  taskStatus: string;
  host: string | null;
  job: string;
  message: string | null;
  /** `!! run status > task name > schedule > task status > host > job summary` */
  text: string;
  /** Its place in the log. */
  key: [page: number, place: number];
}

type Described = Pick<LogEntry, 'task' | 'schedule' | 'job'>;
const UNKNOWN: Described = { task: '(deleted)', schedule: '-', job: '-' };

function describe({ name, schedule, job }: StoredLog['revisions'][number]): Described {
  try {
    return { task: name, schedule: scheduleForLog(schedule ?? undefined), job: summarizeJob(job) };
  } catch {
    // The log must be able to tell of a definition that cannot be used.
    return { ...UNKNOWN, task: name };
  }
}

export function logEntries({ entries, revisions }: StoredLog): LogEntry[] {
  const described = new Map(
    Object.entries(revisions).map(([id, revision]) => [Number(id), describe(revision)]),
  );
  return entries.map(({ event, host, message, ...stored }) => {
    const { task, schedule, job } = described.get(stored.revision_id) ?? UNKNOWN;
    const taskStatus = event === 'deleted' ? event : (stored.task_status ?? 'deleted');
    return {
      at: new Date(stored.at).toISOString(),
      event,
      task,
      group: stored.group_name,
      runId: stored.run_id,
      schedule,
      taskStatus,
      host,
      job,
      message,
      text: `!! ${[event, task, schedule, taskStatus, host ?? '-', job].join(' > ')}`,
      key: [stored.page, stored.place],
    };
  });
}
