import { CircleCheck, FileInput, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, Status } from '../parts/badges.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';
import type { PreviewRow } from './preview-rows.ts';

const CHANGE_WORDS = { create: 'New', update: 'Changed', delete: 'Deleted', none: 'Already here' };
const CHANGE_TONES = { create: 'info', update: 'info', delete: 'warn', none: 'neutral' } as const;

function Outcome({ row: { change } }: { row: PreviewRow }): ReactNode {
  if (!change) return <Badge tone="warn">No task</Badge>;
  return <Badge tone={CHANGE_TONES[change.change]}>{CHANGE_WORDS[change.change]}</Badge>;
}

function Name({ row: { title, change, notes } }: { row: PreviewRow }): ReactNode {
  const detail = change ? change.schedule : notes[0]?.split('\n')[0];
  return (
    <div className="import-name">
      <span className="truncate strong" title={title}>
        {title}
      </span>
      <span className="truncate muted small" title={detail}>
        {detail}
      </span>
    </div>
  );
}

const COLUMNS: Column<PreviewRow>[] = [
  { title: 'Name', width: '1fr', cell: (row) => <Name row={row} /> },
  { title: 'Result', width: 112, cell: (row) => <Outcome row={row} /> },
  {
    title: 'Next run',
    width: 156,
    hideBelow: 600,
    cell: ({ change }) => <Time at={change?.nextRuns?.[0]} />,
  },
  {
    title: 'Notes',
    width: 72,
    cell: ({ notes }) =>
      notes.length > 0 && <Status tone="warn" icon={TriangleAlert} label={String(notes.length)} />,
  },
];

interface PreviewTableProps {
  rows: PreviewRow[];
  isFiltered: boolean;
  shown: PreviewRow | undefined;
  onShow(row: PreviewRow): void;
}

export function PreviewTable({ rows, isFiltered, shown, onShow }: PreviewTableProps): ReactNode {
  return (
    <Table
      label="What the file holds"
      columns={COLUMNS}
      rows={rows}
      rowHeight={48}
      rowKey={(row) => row.key}
      rowClass={(row) => (row === shown ? 'import-shown' : undefined)}
      onOpen={onShow}
      empty={
        isFiltered ? (
          <Empty icon={CircleCheck} title="Nothing needs a look" />
        ) : (
          <Empty icon={FileInput} title="This file holds no tasks" />
        )
      }
    />
  );
}
