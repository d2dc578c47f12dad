import { CircleCheck, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '../../src-main/model/run.ts';
import { api } from '../data/api.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { Button } from '../parts/button.tsx';
import { Toolbar } from '../parts/screen.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';
import { toast } from '../parts/toast.tsx';
import { titleOf } from '../runs/run-words.ts';
import { navigate } from '../shell/navigation.ts';

const COLUMNS: Column<Run>[] = [
  { title: 'Task', width: '2fr', cell: titleOf },
  { title: 'Group', cell: (run) => run.group },
  { title: 'First', width: 156, cell: (run) => <Time at={run.plannedAt} /> },
  { title: 'Last', width: 156, cell: (run) => <Time at={run.lastPlannedAt ?? run.plannedAt} /> },
  { title: 'Times', width: 72, align: 'end', cell: (run) => run.count.toLocaleString('en') },
];

/** What one window passed over. Each record that is chosen runs once, for its last business date. */
export function PassedOver({ maintenanceId }: { maintenanceId: number }): ReactNode {
  const query = usePagedQuery(
    (after?: [string, number]) => api.runs.list({ maintenanceId, after }),
    [maintenanceId],
  );
  const [keys, setKeys] = useState<number[]>([]);
  const chosen = query.rows.filter(({ id }) => keys.includes(id));

  async function runChosen(): Promise<void> {
    for (const { id } of chosen.toReversed()) {
      await api.runs.rerun({ id });
      // After a failure, only what has not been asked for is still selected.
      setKeys((left) => left.filter((key) => key !== id));
    }
    toast(`Asked for ${chosen.length} ${chosen.length === 1 ? 'run' : 'runs'}.`, {
      action: { label: 'Watch', onPress: () => navigate({ screen: 'runs', show: 'all' }) },
    });
  }

  return (
    <section className="passed-over" aria-label="Passed over">
      <Toolbar>
        <h2 className="grow">Passed over</h2>
        <Button
          icon={Play}
          needs="run"
          group={chosen.map(({ group }) => group)}
          disabled={chosen.length === 0 && 'Select what to run.'}
          onPress={runChosen}
        >
          Run selected once
        </Button>
      </Toolbar>
      <Table
        label="Passed over"
        query={query}
        columns={COLUMNS}
        rows={query.rows}
        rowKey={(run) => run.id}
        selection={{ keys, onChange: setKeys, multiple: true }}
        onOpen={({ id }) => navigate({ screen: 'run', id })}
        empty={<Empty icon={CircleCheck} title="Nothing was passed over" />}
      />
    </section>
  );
}
