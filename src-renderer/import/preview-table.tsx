import { CircleCheck, FileInput, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, Status } from '../parts/badges.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';
import type { PreviewRow } from './preview-rows.ts';

const CHANGE_WORDS = { create: 'New', update: 'Changed', delete: 'Deleted', none: 'Already here' };

function Outcome({ row: { change } }: { row: PreviewRow }): ReactNode {
  if (!change) return <Badge tone="warn">No task</Badge>;
  return <Badge tone={change.change === 'none' ? 'neutral' : 'info'}>{CHANGE_WORDS[change.change]}</Badge>;
}

const COLUMNS: Column<PreviewRow>[] = [
  {
    title: 'Name',
    width: '2fr',
    cell: ({ title, change }) => (
      <span className={`truncate ${change ? 'strong' : 'muted'}`} title={title}>
        {title}
      </span>
    ),
  },
  { title: 'Result', width: 112, cell: (row) => <Outcome row={row} /> },
  {
    title: 'Schedule',
    width: '3fr',
    hideBelow: 600,
    cell: ({ change, notes }) => {
      const text = change ? change.schedule : notes.at(-1)?.split('\n')[0];
      return (
        <span className={`truncate ${change ? '' : 'muted'}`} title={text}>
          {text}
        </span>
      );
    },
  },
  {
    title: 'Next run',
    width: 156,
    hideBelow: 780,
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
