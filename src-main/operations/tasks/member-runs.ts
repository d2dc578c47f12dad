import type { RunStatus } from '../../model/runs/run.ts';
import type { MemberReport } from '../../model/runs/run-report.ts';
import type { Database } from '../../store/database.ts';
import { readRunPage } from '../../store/runs/runs.ts';
import { readTaskLinks } from '../../store/tasks/links.ts';

/** A time that a task's job ran within another task's run. */
export interface MemberRun extends Pick<MemberReport, 'endedAt' | 'message'> {
  runId: number;
  /** The task whose `composite` or `retry` it is a member of. */
  within: string;
  startedAt: string;
  /** Its own or, if the run ended without word of that, the run's. */
  status: RunStatus;
}

const [MOST_USERS, RUNS_READ, MOST_LISTED] = [20, 20, 6];

/** The latest ones, newest first. */
export async function readMemberRuns(db: Database, name: string): Promise<MemberRun[]> {
  const users = (await readTaskLinks(db, { name }))
    .filter(({ kind, needs }) => kind === 'member' && needs === name)
    .slice(0, MOST_USERS);
  const pages = await Promise.all(users.map(({ task }) => readRunPage(db, { task, limit: RUNS_READ })));
  return pages
    .flatMap(({ rows }) => rows)
    .flatMap((run) =>
      (run.report?.members ?? []).flatMap(({ task, status, startedAt, endedAt, message }): MemberRun[] =>
        task === name && startedAt
          ? [
              {
                runId: run.id,
                within: run.task,
                startedAt,
                message,
                status: status === 'started' && run.endedAt ? run.status : status,
                endedAt: endedAt ?? run.endedAt ?? undefined,
              },
            ]
          : [],
      ),
    )
    .sort((one, other) => other.startedAt.localeCompare(one.startedAt))
    .slice(0, MOST_LISTED);
}
