import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { checkInput } from '../../src-main/model/parse.ts';
import { parseDay, WEEKDAY_NAMES, weekdayIndex } from '../../src-main/model/time/day.ts';
import { dateSchema } from '../../src-main/model/time/time.ts';
import type { SetView, YearDay } from '../../src-main/operations/holidays/holidays.ts';
import { api } from '../data/api.ts';
import { Button } from '../parts/button.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Checkbox, TextField } from '../parts/fields.tsx';
import { changeSet, MAY_CHANGE } from './change-set.tsx';
import { SOURCE_WORDS } from './day-dialog.tsx';

interface GenerateProps {
  set: SetView;
  year: number;
  days: YearDay[];
  onClose(): void;
}

/** A year's days for review. The rules apply whether or not anyone opens this. */
export function GenerateDialog({ set, year, days, onClose }: GenerateProps): ReactNode {
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [extra, setExtra] = useState<YearDay[]>([]);
  const [typed, setTyped] = useState({ date: '', name: '', error: '' });
  const listed = [...days, ...extra].sort((one, other) => one.date.localeCompare(other.date));
  const isTicked = ({ date, removed }: YearDay): boolean => ticks[date] ?? !removed;
  const add = [...days.filter(({ removed }) => removed), ...extra].filter(isTicked);
  const remove = days.filter((day) => !day.removed && !isTicked(day)).map(({ date }) => date);

  /** Moves what was typed into the list. */
  function listTyped(): void {
    const checked = checkInput(dateSchema, typed.date);
    const isListed = checked.ok && listed.some(({ date }) => date === checked.value);
    if (checked.ok && !isListed) {
      setExtra([
        ...extra,
        { date: checked.value, name: typed.name.trim() || 'Holiday', source: 'added', removed: false },
      ]);
      setTyped({ date: '', name: '', error: '' });
    } else setTyped({ ...typed, error: isListed ? 'Already listed.' : 'Write YYYY-MM-DD.' });
  }

  async function save(): Promise<boolean> {
    if (typed.date.trim()) {
      listTyped();
      return false;
    }
    const edit = { set: set.name, add: add.map(({ date, name }) => ({ date, name })), remove };
    return (await changeSet(set, (options) => api.holidays.editDays({ ...edit, ...options }))) !== undefined;
  }

  const disabled = add.length + remove.length === 0 && !typed.date.trim();
  return (
    <Dialog
      entered={[ticks, extra, typed]}
      title={`Holidays in ${year}`}
      width={600}
      onClose={onClose}
      submit={{ label: 'Save', ...MAY_CHANGE, disabled, run: save }}
    >
      <p className="muted">
        {listed.length > 0
          ? 'These days are closed already. Untick one to work on it this year, or add another.'
          : 'No rule or preset gives a day in this year. You can add days here.'}
      </p>
      <ul className="holiday-list">
        {listed.map((day) => (
          <li key={day.date} className="row">
            <Checkbox
              label={`${day.date} ${day.name}`}
              value={isTicked(day)}
              onChange={(ticked) => setTicks({ ...ticks, [day.date]: ticked })}
            />
            <span className="grow" />
            <span className="muted small detail">
              {WEEKDAY_NAMES[weekdayIndex(parseDay(day.date))]} · {SOURCE_WORDS[day.source]}
            </span>
          </li>
        ))}
      </ul>
      <div className="row top">
        <TextField
          label="Date"
          hideLabel
          placeholder={`${year}-MM-DD`}
          width={130}
          value={typed.date}
          error={typed.error}
          onChange={(date) => setTyped({ ...typed, date, error: '' })}
        />
        <TextField
          label="Name"
          hideLabel
          placeholder="Name"
          value={typed.name}
          onChange={(name) => setTyped({ ...typed, name })}
        />
        <Button icon={Plus} onPress={listTyped}>
          Add
        </Button>
      </div>
    </Dialog>
  );
}
