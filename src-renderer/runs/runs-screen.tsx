import { Download, History, SearchX } from 'lucide-react';
import { type ReactNode, useLayoutEffect } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import { api, desktop } from '../data/api.ts';
import { databaseNow } from '../data/pulse.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { useViewState } from '../data/view-state.ts';
import type { Routes } from '../navigation/navigation.ts';
import { Button } from '../parts/button.tsx';
import { Screen } from '../parts/screen.tsx';
import { Empty } from '../parts/states.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { toast } from '../parts/toast.tsx';
import { RunCharts } from './run-charts.tsx';
import { filterOf, isFiltered, NO_FILTERS, type RunsView } from './run-filter.ts';
import { RunFilters } from './run-filters.tsx';
import { RunTable } from './run-table.tsx';

const TABS = [
  { id: 'all', title: 'All', none: 'No runs yet' },
  { id: 'active', title: 'Active', none: 'Nothing is running or waiting' },
  { id: 'completed', title: 'Completed', none: 'No run has completed' },
  { id: 'failed', title: 'Failed', none: 'No run has failed' },
] as const;

export function RunsScreen(asked: Routes['runs']): ReactNode {
  const [view, setView] = useViewState<RunsView>('runs', { show: 'all', ...NO_FILTERS, selected: [] });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a link sets the filters once, on arrival
  useLayoutEffect(
    () => void (Object.keys(asked).length > 0 && setView({ show: 'all', ...NO_FILTERS, ...asked })),
    [],
  );
  const filters = { ...view, task: useDebounced(view.task), item: useDebounced(view.item), selected: [] };
  const query = usePagedQuery(
    (after?: [string, number]) => api.runs.list({ ...filterOf(filters, databaseNow()), after }),
    [filters],
  );

  async function exportCsv(): Promise<void> {
    const { text, rows, complete } = await api.runExport.csv(filterOf(view, databaseNow()));
    if (!(await desktop.saveFile({ name: 'runs.csv', content: text }))) return;
    const saved = counted(rows, 'run');
    if (complete) toast(`Saved ${saved}.`);
    else toast(`Saved only the newest ${saved}. Choose a shorter period for the rest.`, { tone: 'warn' });
  }

  const empty = isFiltered(view) ? (
    <Empty
      icon={SearchX}
      title="No run matches"
      actions={<Button onPress={() => setView(NO_FILTERS)}>Show all</Button>}
    />
  ) : (
    <Empty icon={History} title={TABS.find(({ id }) => id === view.show)?.none ?? ''}>
      {view.show === 'all' && 'Each time a task starts, or should have, it is listed here.'}
    </Empty>
  );
  return (
    <Screen
      title="Runs"
      actions={
        <Button icon={Download} disabled={query.rows.length === 0} onPress={exportCsv}>
          Export CSV
        </Button>
      }
    >
      <Tabs
        fill
        label="Runs"
        tabs={TABS}
        value={view.show}
        onChange={(show) => setView({ show, status: '' })}
      >
        <RunFilters view={view} setView={setView} />
        {view.show !== 'active' && !query.error && (
          <RunCharts view={filters} runs={query.rows} onChoose={(bar) => setView({ bar })} />
        )}
        <RunTable
          key={JSON.stringify(filters)}
          query={query}
          empty={empty}
          selection={{ keys: view.selected, onChange: (selected) => setView({ selected }) }}
        />
      </Tabs>
    </Screen>
  );
}
