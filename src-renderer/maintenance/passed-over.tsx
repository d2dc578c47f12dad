import { CircleCheck, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '../../src-main/model/runs/run.ts';
import { api } from '../data/api.ts';
import { chosenRows, usePagedQuery } from '../data/use-paged-query.ts';
import { navigate } from '../navigation/navigation.ts';
import { RunBadge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { Toolbar } from '../parts/screen.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';
import { titleOf } from '../runs/run-words.ts';
import { useLatestRerun } from '../runs/use-latest-rerun.ts';
import { runOnce } from './run-once.tsx';

function LatestRerun({ run }: { run: Run }): ReactNode {
  const again = useLatestRerun(run);
  return again ? <RunBadge status={again.status} /> : <span className="muted">–</span>;
}

const COLUMNS: Column<Run>[] = [
  { title: 'Task', width: '2fr', cell: titleOf },
  { title: 'Group', cell: (run) => run.group },
  { title: 'First', width: 156, cell: (run) => <Time at={run.plannedAt} /> },
  { title: 'Last', width: 156, cell: (run) => <Time at={run.lastPlannedAt ?? run.plannedAt} /> },
  { title: 'Times', width: 72, align: 'end', cell: (run) => run.count.toLocaleString('en') },
  { title: 'Latest rerun', width: 104, cell: (run) => <LatestRerun run={run} /> },
];

/** What one window passed over. */
export function PassedOver({ maintenanceId }: { maintenanceId: number }): ReactNode {
  const query = usePagedQuery(
    (after?: [string, number], limit?: number) => api.runs.list({ maintenanceId, after, limit }),
    [maintenanceId],
  );
  const [keys, setKeys] = useState<number[]>([]);
  const chosen = chosenRows(query, ({ id }) => id, keys);

  async function runChosen(): Promise<void> {
    if (await runOnce(chosen.toReversed())) setKeys([]);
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
