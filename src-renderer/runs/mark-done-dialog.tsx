import { type ReactNode, useState } from 'react';
import type { Run } from '../../src-main/model/runs/run.ts';
import { api } from '../data/api.ts';
import { DateTicks } from '../parts/date-ticks.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { TextField } from '../parts/fields.tsx';
import { openDialog } from '../parts/open-dialog.tsx';
import { titleOf } from './run-words.ts';

export async function markDone(run: Run): Promise<void> {
  const dates = await api.runs.dates({ id: run.id });
  await openDialog((end) => <MarkDoneDialog run={run} dates={dates} onClose={() => end()} />);
}

function MarkDoneDialog({ run, dates, onClose }: { run: Run; dates: string[]; onClose(): void }): ReactNode {
  const [chosen, setChosen] = useState(dates);
  const [reason, setReason] = useState('');
  return (
    <Dialog
      entered={[chosen, reason]}
      title={`Mark ${titleOf(run)} done?`}
      onClose={onClose}
      submit={{
        label: 'Mark done',
        disabled: (chosen.length === 0 && 'Choose at least one date.') || !reason.trim(),
        run: () => api.runs.markDone({ id: run.id, reason, dates: chosen }),
      }}
    >
      <p>Tasks that wait for it will go ahead. Your name and reason are recorded.</p>
      {dates.length > 1 && <DateTicks {...{ dates, chosen }} onChange={setChosen} />}
      <TextField label="Reason" placeholder="Posted by hand" value={reason} onChange={setReason} autoFocus />
    </Dialog>
  );
}
