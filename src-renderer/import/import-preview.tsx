import { type ReactNode, useMemo, useState } from 'react';
import type { FileReport } from '../../src-main/operations/tasks/file-report.ts';
import { Segments } from '../parts/choices.tsx';
import { Split, Toolbar } from '../parts/screen.tsx';
import { PreviewDetails } from './preview-details.tsx';
import { previewRows } from './preview-rows.ts';
import { PreviewTable } from './preview-table.tsx';

export function ImportPreview({ report, summary }: { report: FileReport; summary: string }): ReactNode {
  const [filter, setFilter] = useState<'all' | 'noted'>('all');
  const [shownKey, setShownKey] = useState<number>();
  const all = useMemo(() => previewRows(report), [report]);
  const noted = useMemo(() => all.filter(({ notes }) => notes.length > 0), [all]);
  const rows = filter === 'all' ? all : noted;
  const shown = rows.find(({ key }) => key === shownKey) ?? rows[0];
  return (
    <>
      <Toolbar>
        <Segments<typeof filter>
          label="Show"
          options={[
            { value: 'all', label: `All ${all.length}` },
            { value: 'noted', label: `Needs a look ${noted.length}` },
          ]}
          value={filter}
          onChange={setFilter}
        />
        <p className="muted truncate" role="status">
          {summary}
        </p>
      </Toolbar>
      <Split>
        <PreviewTable
          rows={rows}
          isFiltered={filter === 'noted'}
          shown={shown}
          onShow={({ key }) => setShownKey(key)}
        />
        {shown && <PreviewDetails row={shown} />}
      </Split>
    </>
  );
}
