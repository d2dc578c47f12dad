import { CalendarRange, ScrollText, SearchX, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Result } from '../data/api.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewState } from '../data/view-state.ts';
import { navigate } from '../navigation/navigation.ts';
import { RUN_LOOKS, Status } from '../parts/badges.tsx';
import { Banner } from '../parts/banner.tsx';
import { Button } from '../parts/button.tsx';
import { Checkbox } from '../parts/fields.tsx';
import { GroupFilter } from '../parts/group-filter.tsx';
import { Screen, Toolbar } from '../parts/screen.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';
import type { Period } from '../runs/hour-chart.tsx';
import { isoText } from '../runs/run-filter.ts';
import { PeriodDialog, TaskFilter } from '../runs/run-filters.tsx';
import { EVENT_LOOKS } from './event-looks.ts';

type LogEntry = Result<typeof api.log.list>['rows'][number];

const LOOKS: Record<string, Parameters<typeof Status>[0] | undefined> = { ...RUN_LOOKS, ...EVENT_LOOKS };

function faint(text: string | null): ReactNode {
  return (
    text && (
      <span className="muted truncate" title={text}>
        {text}
      </span>
    )
  );
}

function Event({ event }: LogEntry): ReactNode {
  const look = LOOKS[event];
  return look ? <Status {...look} /> : event;
}

const COLUMNS: Column<LogEntry>[] = [
  { title: 'Time', width: 156, cell: ({ at }) => <Time at={at} /> },
  { title: 'Event', width: 112, cell: Event },
  { title: 'Task', width: '3fr', cell: ({ task }) => task },
  { title: 'Schedule', width: '3fr', hideBelow: 1200, cell: ({ schedule }) => faint(schedule) },
  { title: 'Task status', width: 92, hideBelow: 1200, cell: ({ taskStatus }) => faint(taskStatus) },
  { title: 'Host', width: '1fr', hideBelow: 900, cell: ({ host }) => faint(host) },
  { title: 'Job', width: '2fr', hideBelow: 1000, cell: ({ job }) => faint(job) },
  { title: 'Message', width: '4fr', cell: ({ message }) => faint(message) },
];

interface View {
  task: string;
  inGroup: string | null;
  troubleOnly: boolean;
  period?: Period;
}
const NO_FILTERS: View = { task: '', inGroup: null, troubleOnly: false, period: undefined };

function open({ runId, task, event }: LogEntry): void {
  if (runId !== null) navigate({ screen: 'run', id: runId });
  else if (event !== 'deleted') navigate({ screen: 'tasks', task });
}

export function LogScreen(): ReactNode {
  const [view, setView] = useViewState<View>('log', NO_FILTERS);
  const [typingPeriod, setTypingPeriod] = useState(false);
  const { task, inGroup, troubleOnly, period } = view;
  const filter = {
    task: useDebounced(task).trim() || undefined,
    group: inGroup ?? undefined,
    troubleOnly,
    since: period && isoText(period.since),
    until: period && isoText(period.until),
  };
  const query = usePagedQuery((after?: LogEntry['key']) => api.log.list({ ...filter, after }), [filter]);
  const isOff = useQuery(() => api.settings.get(), []).data?.log?.database === false;
  const isFiltered = inGroup !== null || Object.values(filter).some(Boolean);

  const empty = isFiltered ? (
    <Empty
      icon={SearchX}
      title="No entry matches"
      actions={<Button onPress={() => setView(NO_FILTERS)}>Show all</Button>}
    />
  ) : (
    <Empty icon={ScrollText} title="The log is empty">
      Edits, changes of status and each step of a run are listed here.
    </Empty>
  );
  return (
    <Screen title="Log">
      {isOff && <Banner flush>The log in the database is turned off, so nothing new appears here.</Banner>}
      <Toolbar>
        <TaskFilter task={task} onChange={(chosen) => setView({ task: chosen })} />
        <GroupFilter width={132} group={inGroup} onChange={(chosen) => setView({ inGroup: chosen })} />
        <Button icon={CalendarRange} onPress={() => setTypingPeriod(true)}>
          {period ? (
            <span>
              <Time at={period.since} /> to <Time at={period.until} />
            </span>
          ) : (
            'Any time'
          )}
        </Button>
        <Checkbox label="Trouble only" value={troubleOnly} onChange={(on) => setView({ troubleOnly: on })} />
        {isFiltered && (
          <Button variant="quiet" icon={X} label="Clear filters" onPress={() => setView(NO_FILTERS)} />
        )}
      </Toolbar>
      <Table
        key={JSON.stringify(filter)}
        label="Log"
        {...{ query, empty }}
        columns={COLUMNS}
        rows={query.rows}
        rowKey={({ key }) => key.join('.')}
        onOpen={open}
      />
      {typingPeriod && (
        <PeriodDialog
          title="Entries between"
          period={period}
          onChoose={(typed) => setView({ period: typed })}
          onClose={() => setTypingPeriod(false)}
        />
      )}
    </Screen>
  );
}
