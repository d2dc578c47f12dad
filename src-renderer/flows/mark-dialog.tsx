import { type ReactNode, useState } from 'react';
import { isOfKind } from '../../src-main/model/errors.ts';
import { api } from '../data/api.ts';
import { Banner } from '../parts/banner.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { TextField } from '../parts/fields.tsx';
import { openDialog } from '../parts/open-dialog.tsx';
import { toast } from '../parts/toast.tsx';
import { useQuestion } from '../parts/use-question.ts';

/** What is not given here, the dialog asks for. */
export interface Occurrence {
  task: string;
  date?: string;
  /** Its flow run's planned time. */
  at?: string;
}

const WORDS = {
  hold: {
    verb: 'Hold',
    past: 'Held',
    effect: 'It does not start until it is released, and what follows it waits.',
  },
  skip: {
    verb: 'Skip',
    past: 'Skipped',
    effect:
      'It is left out, and what follows it goes on as if it were done. Skipping a flow, or the task that starts one, skips the whole flow run.',
  },
};

export async function askToMark(action: keyof typeof WORDS, occurrence: Occurrence): Promise<void> {
  await openDialog((end) => <MarkDialog {...{ action, occurrence }} onClose={() => end()} />);
}

export async function release({ task, date, at }: Occurrence): Promise<void> {
  const { businessDate } = await api.flows.release({ task, date, at });
  toast(`Released ${task} for ${businessDate}.`);
}

/** A mark made in advance is for one planned time, or else for its whole date. */
export async function releaseInAdvance(occurrence: Occurrence): Promise<void> {
  try {
    await release(occurrence);
  } catch (error) {
    if (!isOfKind(error, 'refused')) throw error;
    await release({ ...occurrence, at: undefined });
  }
}

interface MarkDialogProps {
  action: keyof typeof WORDS;
  occurrence: Occurrence;
  onClose(): void;
}

function MarkDialog({ action, occurrence, onClose }: MarkDialogProps): ReactNode {
  const { task } = occurrence;
  const { verb, past, effect } = WORDS[action];
  const [date, setDate] = useState(occurrence.date ?? '');
  const [at, setAt] = useState(occurrence.at ?? '');
  const [reason, setReason] = useState('');
  const { question, send } = useQuestion(date);
  async function mark(yes: boolean): Promise<void> {
    const { businessDate } = await api.flows[action]({ task, date, at: at.trim() || undefined, reason, yes });
    toast(`${past} ${task} for ${businessDate}.`);
  }
  return (
    <Dialog
      entered={[date, at, reason]}
      title={`${verb} ${task} for ${occurrence.date ?? 'a date'}?`}
      onClose={onClose}
      submit={{
        label: question ? `${verb} anyway` : verb,
        disabled: !date.trim() || !reason.trim(),
        run: () => send(mark),
      }}
    >
      <p>{effect}</p>
      {!occurrence.date && (
        <TextField label="Business date" placeholder="YYYY-MM-DD" value={date} onChange={setDate} autoFocus />
      )}
      <TextField
        label="Reason"
        hint="Recorded with your name."
        value={reason}
        onChange={setReason}
        autoFocus={Boolean(occurrence.date)}
      />
      {!occurrence.at && (
        <TextField
          label="Planned time"
          placeholder="HH:MM"
          hint="Only if it is planned several times on that date. In its schedule’s zone."
          value={at}
          onChange={setAt}
        />
      )}
      {question && <Banner tone="warn">{question}</Banner>}
    </Dialog>
  );
}
