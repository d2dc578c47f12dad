import { CircleCheck, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import type { Run } from '../../src-main/model/runs/run.ts';
import { api } from '../data/api.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { useQuery } from '../data/use-query.ts';
import { navigate } from '../navigation/navigation.ts';
import { RunBadge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { Toolbar } from '../parts/screen.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';
import { toast } from '../parts/toast.tsx';
import { latestRerunOf, standsIn } from '../runs/run-actions.ts';
import { titleOf } from '../runs/run-words.ts';

function RunSince({ run }: { run: Run }): ReactNode {
  const again = useQuery(() => latestRerunOf(run), [run.id]).data;
  return again ? <RunBadge status={again.status} /> : <span className="muted">–</span>;
}

const COLUMNS: Column<Run>[] = [
  { title: 'Task', width: '2fr', cell: titleOf },
  { title: 'Group', cell: (run) => run.group },
  { title: 'First', width: 156, cell: (run) => <Time at={run.plannedAt} /> },
  { title: 'Last', width: 156, cell: (run) => <Time at={run.lastPlannedAt ?? run.plannedAt} /> },
  { title: 'Times', width: 72, align: 'end', cell: (run) => run.count.toLocaleString('en') },
  { title: 'Run since', width: 104, cell: (run) => <RunSince run={run} /> },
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
    let asked = 0;
    for (const run of chosen.toReversed()) {
      if (standsIn(await latestRerunOf(run))) continue;
      await api.runs.rerun({ id: run.id });
      asked++;
    }
    setKeys([]);
    const leftOut =
      asked < chosen.length ? ` Left out ${chosen.length - asked} that had been run already.` : '';
    toast(`Asked for ${counted(asked, 'run')}.${leftOut}`, {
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
