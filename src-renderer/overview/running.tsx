import type { ReactNode } from 'react';
import { LIVE_STATUSES } from '../../src-main/model/runs/run.ts';
import { api, type Result } from '../data/api.ts';
import { useNow } from '../data/pulse.ts';
import { useQuery } from '../data/use-query.ts';
import { RUN_LOOKS, RunBadge } from '../parts/badges.tsx';
import { ProgressBar } from '../parts/states.tsx';
import { Elapsed, Relative } from '../parts/time.tsx';
import { remarkOn, titleOf } from '../runs/run-words.ts';
import { Entry, Panel } from './panel.tsx';

type TimedRun = Result<typeof api.runs.list>['rows'][number];

const [MOST_READ, MOST_SHOWN] = [200, 8];
const ORDER = ['overdue', 'started', 'waiting'];

export function Running(): ReactNode {
  const query = useQuery(async () => {
    const { rows } = await api.runs.list({ status: [...LIVE_STATUSES], limit: MOST_READ });
    return rows.reverse().sort((one, other) => ORDER.indexOf(one.status) - ORDER.indexOf(other.status));
  }, []);
  const count = query.data?.length;
  return (
    <Panel
      title="Running now"
      count={count === MOST_READ ? `${MOST_READ}+` : count || undefined}
      more={{ label: 'Active runs', to: { screen: 'runs', show: 'active' } }}
      query={{ ...query, data: query.data?.slice(0, MOST_SHOWN) }}
      empty="Nothing is running."
    >
      {(run) => <RunningEntry key={run.id} run={run} />}
    </Panel>
  );
}

function RunningEntry({ run }: { run: TimedRun }): ReactNode {
  const now = useNow();
  const { expectedEndAt, attemptStartedAt, report, status } = run;
  const [started, end] = [Date.parse(attemptStartedAt ?? ''), Date.parse(expectedEndAt ?? '')];
  const share = report?.progress?.total
    ? report.progress
    : { done: now - started, total: end > now ? end - started : undefined };
  const outlook =
    expectedEndAt &&
    (end > now ? (
      <>
        should end <Relative at={expectedEndAt} />
      </>
    ) : (
      'past its estimate'
    ));
  return (
    <Entry
      to={{ screen: 'run', id: run.id }}
      icon={<RunBadge status={status} iconOnly />}
      title={titleOf(run)}
      aside={<Elapsed from={status === 'waiting' ? undefined : run.startedAt} />}
    >
      <span className="row muted small">
        <span className="grow truncate">{remarkOn(run) || `On ${run.doer}`}</span>
        <span className="entry-aside">{outlook}</span>
      </span>
      {status !== 'waiting' && (
        <span className={`entry-progress tone-${RUN_LOOKS[status].tone}`}>
          <ProgressBar label="Progress" done={share.done} total={share.total} />
        </span>
      )}
    </Entry>
  );
}
