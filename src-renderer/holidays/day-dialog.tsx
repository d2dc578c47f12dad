import { type ReactNode, useState } from 'react';
import { parseInput } from '../../src-main/model/parse.ts';
import { dateSchema } from '../../src-main/model/time/time.ts';
import type { SetView, YearDay } from '../../src-main/operations/holidays/holidays.ts';
import { api } from '../data/api.ts';
import { Dialog } from '../parts/dialog.tsx';
import { TextField } from '../parts/fields.tsx';
import { changeSet, MAY_CHANGE } from './change-set.tsx';

interface DayProps {
  set: SetView;
  /** Empty if the person is to type one. */
  date: string;
  holiday: YearDay | undefined;
  onClose(): void;
}

export const SOURCE_WORDS = { preset: 'From the preset', rule: 'From a rule', added: 'Added' };

/** Closes one day, or opens it again. */
export function DayDialog({ set, date: picked, holiday: live, onClose }: DayProps): ReactNode {
  // As it was opened, or someone else's change would turn "Add" into "Remove" under the person's hand.
  const [holiday] = useState(live);
  const [date, setDate] = useState(picked);
  const [name, setName] = useState('');
  const removes = holiday && !holiday.removed;

  async function save(): Promise<boolean> {
    const day = { date: parseInput(dateSchema, date), name: name.trim() || undefined };
    const edit = removes ? { remove: [day.date] } : { add: [day] };
    return (
      (await changeSet(set, (options) => api.holidays.editDays({ set: set.name, ...edit, ...options }))) !==
      undefined
    );
  }

  if (holiday) {
    return (
      <Dialog
        title={holiday.name}
        onClose={onClose}
        submit={{ label: removes ? 'Remove this day' : 'Restore this day', ...MAY_CHANGE, run: save }}
      >
        <p>
          {date}. {SOURCE_WORDS[holiday.source]}
          {holiday.removed ? ', and removed for this year.' : '.'}
        </p>
        {removes && holiday.source !== 'added' && (
          <p className="muted">Removing it leaves other years as they are.</p>
        )}
      </Dialog>
    );
  }
  return (
    <Dialog
      entered={[date, name]}
      title="Add a holiday"
      onClose={onClose}
      submit={{ label: 'Add', ...MAY_CHANGE, disabled: !date.trim(), run: save }}
    >
      <div className="row top">
        <TextField
          label="Date"
          placeholder="YYYY-MM-DD"
          width={130}
          value={date}
          onChange={setDate}
          autoFocus={!picked}
        />
        <TextField label="Name" value={name} onChange={setName} autoFocus={Boolean(picked)} />
      </div>
      <p className="muted">This closes one day. For a holiday that comes every year, add a rule.</p>
    </Dialog>
  );
}
