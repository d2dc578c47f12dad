import { type ReactNode, useState } from 'react';
import {
  type HolidayRule,
  holidayRuleSchema,
  OBSERVED_RULES,
} from '../../src-main/model/holidays/holiday-set.ts';
import { NTH_WORDS, OBSERVED_WORDS } from '../../src-main/model/holidays/holiday-words.ts';
import { parseInput } from '../../src-main/model/parse.ts';
import { MONTH_NAMES, WEEKDAYS, weekdayName } from '../../src-main/model/time/day.ts';
import type { SetView } from '../../src-main/operations/holidays/holidays.ts';
import { Button } from '../parts/button.tsx';
import { Segments, Select } from '../parts/choices.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { NumberField, TextField } from '../parts/fields.tsx';
import { MAY_CHANGE, saveSet } from './change-set.tsx';

const FORMS = [
  { value: 'date', label: 'Fixed date' },
  { value: 'weekday', label: 'Weekday of a month' },
  { value: 'easter', label: 'From Easter' },
] as const;
const MONTHS = MONTH_NAMES.map((label, index) => ({ value: String(index + 1), label }));
const NTHS = [
  ...NTH_WORDS.map((label, index) => ({ value: String(index + 1), label })),
  { value: 'last', label: 'Last' },
];
const DAYS = WEEKDAYS.map((value) => ({ value, label: weekdayName(value) }));
const OBSERVED = [
  { value: '', label: 'It is not moved' } as const,
  ...OBSERVED_RULES.map((value) => ({ value, label: `It is ${OBSERVED_WORDS[value]}` })),
];

type Form = (typeof FORMS)[number]['value'];

function formOf(rule: HolidayRule | undefined): Form {
  if (rule?.easter !== undefined) return 'easter';
  return rule?.weekday ? 'weekday' : 'date';
}

/** Edits the rule at `index`, or adds one if there is none. */
export function RuleDialog({
  set,
  index,
  onClose,
}: {
  set: SetView;
  index: number;
  onClose(): void;
}): ReactNode {
  const { rules = [] } = set.definition;
  const existing = rules[index];
  const [form, setForm] = useState(formOf(existing));
  const [draft, setDraft] = useState<HolidayRule>({
    month: 1,
    day: 1,
    weekday: 'mon',
    nth: 1,
    easter: -2,
    ...existing,
  });
  const change = (keys: HolidayRule): void => setDraft((earlier) => ({ ...earlier, ...keys }));
  const { name = '', month, day, weekday, nth, easter, observed, fromYear, untilYear } = draft;

  function save(): Promise<boolean> {
    const when = { date: { month, day }, weekday: { month, weekday, nth }, easter: { easter } }[form];
    const rule = parseInput(holidayRuleSchema, {
      name: name.trim() || undefined,
      ...when,
      observed,
      fromYear,
      untilYear,
    });
    return saveSet(set, { rules: rules.toSpliced(index, 1, rule) });
  }

  const remove = async (): Promise<unknown> =>
    (await saveSet(set, { rules: rules.toSpliced(index, 1) })) && onClose();
  const monthField = (
    <Select
      label="Month"
      options={MONTHS}
      value={String(month)}
      onChange={(value) => change({ month: Number(value) })}
    />
  );
  return (
    <Dialog
      entered={[form, draft]}
      title={existing ? 'Edit rule' : 'Add a rule'}
      onClose={onClose}
      actions={existing && <Button onPress={remove}>Delete rule</Button>}
      submit={{ label: 'Save', ...MAY_CHANGE, run: save }}
    >
      <TextField label="Name" value={name} onChange={(value) => change({ name: value })} autoFocus />
      <Segments<Form> label="Kind of rule" options={FORMS} value={form} onChange={setForm} />
      <div className="columns">
        {form === 'date' && (
          <NumberField label="Day" value={day} onChange={(value) => change({ day: value })} />
        )}
        {form === 'weekday' && (
          <>
            <Select
              label="Which"
              options={NTHS}
              value={String(nth)}
              onChange={(value) => change({ nth: value === 'last' ? value : Number(value) })}
            />
            <Select
              label="Weekday"
              options={DAYS}
              value={weekday}
              onChange={(value) => change({ weekday: value })}
            />
          </>
        )}
        {form === 'easter' ? (
          <NumberField
            label="Days from Easter Sunday"
            hint="Good Friday is -2, and Easter Monday is 1."
            value={easter}
            onChange={(value) => change({ easter: value })}
          />
        ) : (
          monthField
        )}
      </div>
      <Select
        label="On a weekend"
        options={OBSERVED}
        value={observed ?? ''}
        onChange={(value) => change({ observed: value || undefined })}
      />
      <div className="columns">
        <NumberField
          label="First year"
          placeholder="Any"
          value={fromYear}
          onChange={(value) => change({ fromYear: value })}
        />
        <NumberField
          label="Last year"
          placeholder="None"
          value={untilYear}
          onChange={(value) => change({ untilYear: value })}
        />
      </div>
    </Dialog>
  );
}
