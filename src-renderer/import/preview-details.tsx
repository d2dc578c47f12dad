import type { ReactNode } from 'react';
import { Difference } from '../parts/difference.tsx';
import { Section, SidePanel } from '../parts/screen.tsx';
import { Time } from '../parts/time.tsx';
import type { PreviewRow } from './preview-rows.ts';

export function PreviewDetails({ row: { title, where, change, notes } }: { row: PreviewRow }): ReactNode {
  return (
    <SidePanel label="Details" width={320}>
      <div className="stack tight">
        <h2 className="prose">{title}</h2>
        {where && <p className="muted small prose">{where}</p>}
      </div>
      {notes.length > 0 && (
        <Section title="Needs a look">
          <ul className="import-notes prose">
            {notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </Section>
      )}
      {change?.nextRuns && (
        <Section title="Next runs" description={change.schedule}>
          <div className="stack tight">
            {change.nextRuns.map((at) => (
              <Time key={at} at={at} />
            ))}
            {change.nextRuns.length === 0 && <p className="muted">None are planned.</p>}
          </div>
        </Section>
      )}
      {change && change.change !== 'none' && (
        <Section title={change.change === 'update' ? 'Differences' : 'Definition'}>
          <Difference before={change.before} after={change.after} />
        </Section>
      )}
    </SidePanel>
  );
}
