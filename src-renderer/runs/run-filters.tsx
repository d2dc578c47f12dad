import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { RUN_STATUSES } from '../../src-main/model/runs/run.ts';
import { formatInstant, parseInstant } from '../../src-main/model/time/time.ts';
import { api } from '../data/api.ts';
import { useZone } from '../data/desktop-state.ts';
import { databaseNow } from '../data/pulse.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { useQuery } from '../data/use-query.ts';
import { RUN_LOOKS } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { ComboField, Select } from '../parts/choices.tsx';
import { DateFilter } from '../parts/date-filter.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { SearchField, TextField } from '../parts/fields.tsx';
import { GroupFilter } from '../parts/group-filter.tsx';
import { Toolbar } from '../parts/screen.tsx';
import { HOUR_MS, type Period } from './hour-chart.tsx';
import { isFiltered, NO_FILTERS, type RunsView, STATUSES_SHOWN } from './run-filter.ts';

interface Props {
  view: RunsView;
  setView(change: Partial<RunsView>): void;
}

const PERIODS = [
  { value: '', label: 'Any time' },
  { value: '1', label: 'Last hour' },
  { value: '24', label: 'Last 24 hours' },
  { value: '168', label: 'Last 7 days' },
  { value: '720', label: 'Last 30 days' },
  { value: 'between', label: 'Between…' },
];

/** The chosen name stays on offer, even when nothing has it any more. */
export function anyOr(
  label: string,
  chosen: string,
  names: string[] = [],
): { value: string; label: string }[] {
  return [...new Set(['', ...names, chosen])].map((value) => ({ value, label: value || label }));
}

export function RunFilters({ view, setView }: Props): ReactNode {
  const zone = useZone();
  const doers = useQuery(() => api.doers.list(), []).data?.map(({ name }) => name);
  const [typingPeriod, setTypingPeriod] = useState(false);
  const statuses = (STATUSES_SHOWN[view.show] ?? RUN_STATUSES).map((value) => ({
    value,
    label: RUN_LOOKS[value].label,
  }));
  const period = view.bar ?? view.period;
  return (
    <Toolbar>
      <TaskFilter task={view.task} onChange={(task) => setView({ task })} />
      <GroupFilter width={106} group={view.inGroup} onChange={(inGroup) => setView({ inGroup })} />
      <Select
        label="Status"
        hideLabel
        width={104}
        options={[{ value: '', label: 'Any status' }, ...statuses]}
        value={view.status}
        onChange={(status) => setView({ status })}
      />
      <Select
        label="Doer"
        hideLabel
        width={104}
        options={anyOr('Any Doer', view.doer, doers)}
        value={view.doer}
        onChange={(doer) => setView({ doer })}
      />
      <Select
        label="Period"
        hideLabel
        width={122}
        options={view.period ? [...PERIODS, { value: 'typed', label: 'Typed times' }] : PERIODS}
        value={view.period ? 'typed' : view.hours}
        onChange={(hours) =>
          hours === 'between' ? setTypingPeriod(true) : setView({ hours, period: undefined, bar: undefined })
        }
      />
      <DateFilter date={view.businessDate} onChange={(businessDate) => setView({ businessDate })} />
      <SearchField
        label="Item handled"
        width={120}
        value={view.item}
        onChange={(item) => setView({ item })}
      />
      {period && (
        <Button icon={X} onPress={() => setView(view.bar ? { bar: undefined } : { period: undefined })}>
          <span className="numeric">
            {formatInstant(period.since, zone)} to {formatInstant(period.until, zone)}
          </span>
        </Button>
      )}
      {isFiltered(view) && (
        <Button variant="quiet" icon={X} label="Clear filters" onPress={() => setView(NO_FILTERS)} />
      )}
      {typingPeriod && (
        <PeriodDialog
          period={period}
          onChoose={(typed) => setView({ period: typed, hours: '', bar: undefined })}
          onClose={() => setTypingPeriod(false)}
        />
      )}
    </Toolbar>
  );
}

/** Whatever is typed is the filter, so that a list never shows more than the box says. */
export function TaskFilter({ task, onChange }: { task: string; onChange(task: string): void }): ReactNode {
  const search = useDebounced(task).slice(0, 200);
  const found = useQuery(() => api.tasks.list({ search, sort: 'name', limit: 30 }), [search], {
    live: false,
  });
  return (
    <ComboField
      label="Task"
      hideLabel
      width={140}
      placeholder="Any task"
      options={found.data?.rows.map(({ name }) => name) ?? []}
      value={task}
      onChange={onChange}
    />
  );
}

export function PeriodDialog({
  title = 'Runs planned between',
  period,
  onChoose,
  onClose,
}: {
  title?: string;
  period?: Period;
  onChoose(period: Period): void;
  onClose(): void;
}): ReactNode {
  const zone = useZone();
  const [from, setFrom] = useState(formatInstant(period?.since ?? databaseNow() - 24 * HOUR_MS, zone));
  const [to, setTo] = useState(formatInstant(period?.until ?? databaseNow(), zone));
  function run(): void {
    const [since, until] = [parseInstant(from, zone), parseInstant(to, zone)];
    if (until <= since) throw new Error('The end must come after the start.');
    onChoose({ since, until });
  }
  return (
    <Dialog title={title} onClose={onClose} submit={{ label: 'Show', run }}>
      <div className="columns">
        <TextField label="From" hint={zone} value={from} onChange={setFrom} autoFocus />
        <TextField label="Until" value={to} onChange={setTo} />
      </div>
    </Dialog>
  );
}
