import { type ReactNode, useState } from 'react';
import { MONTH_NAMES, WEEKDAYS, weekdayName } from '../../src-main/model/time/day.ts';
import { Select } from '../parts/choices.tsx';
import { Checkbox } from '../parts/fields.tsx';
import { type Keyed, keyed, only, type Path, withValue } from './draft.ts';
import { field } from './field-spec.ts';
import { useSlot } from './form.ts';
import { Picks } from './schedule-fields.tsx';
import { SpecField } from './spec-field.tsx';
import { WholeProblem } from './spec-form.tsx';
import { asText } from './spellings.ts';

/** The ways to name a day of the month, each with the keys that it starts with. */
const WAYS = {
  dates: { label: 'Certain dates', keys: { day: 1 } },
  lastDay: { label: 'The last day', keys: { day: 'last' } },
  firstBusinessDay: { label: 'The first business day', keys: { businessDay: 1 } },
  lastBusinessDay: { label: 'The last business day', keys: { businessDay: -1 } },
  businessDay: { label: 'Another business day', keys: { businessDay: 3 } },
  weekday: { label: 'A weekday, such as the third Friday', keys: { weekday: 'fri', nth: 3 } },
};
type WayName = keyof typeof WAYS;

function wayOf({ day, weekday, businessDay }: Keyed): WayName {
  if (weekday !== undefined) return 'weekday';
  if (businessDay === undefined) return day === 'last' ? 'lastDay' : 'dates';
  return businessDay === 1 ? 'firstBusinessDay' : businessDay === -1 ? 'lastBusinessDay' : 'businessDay';
}

const DATES = [
  ...Array.from({ length: 31 }, (_, index) => ({ value: index + 1, label: String(index + 1) })),
  { value: 'last', label: 'Last day' },
];
const MONTHS = MONTH_NAMES.map((name, index) => ({ value: index + 1, label: name.slice(0, 3) }));
const NTHS = [
  ...['First', 'Second', 'Third', 'Fourth', 'Fifth'].map((label, index) => ({
    value: String(index + 1),
    label,
  })),
  { value: 'last', label: 'Last' },
];
const WEEKDAY = field('choice', 'weekday', 'Weekday', {
  width: 150,
  options: WEEKDAYS.map((day) => ({ value: day, label: weekdayName(day) })),
});
const BUSINESS_DAY = field('number', 'businessDay', 'Business day', {
  width: 280,
  hint: '3 is the third of the month; -2 is the one before the last.',
});

/** The days of the month at `path`. `children` stand beside the first choice. */
export function MonthlyForm({ path, children }: { path: Path; children?: ReactNode }): ReactNode {
  const { value, set } = useSlot(path);
  const monthly = keyed(value);
  const [way, setWay] = useState(() => wayOf(monthly));

  function choose(next: WayName): void {
    setWay(next);
    set({ ...WAYS[next].keys, ...only(monthly, ['months', 'at']) });
  }

  return (
    <>
      <div className="row top field-row wrap">
        <Select
          label="Day of the month"
          options={Object.entries(WAYS).map(([name, { label }]) => ({ value: name as WayName, label }))}
          value={way}
          onChange={choose}
          width={260}
        />
        {children}
      </div>
      {way === 'dates' && <Picks label="Dates" path={[...path, 'day']} options={DATES} columns={7} />}
      {way === 'businessDay' && <SpecField spec={BUSINESS_DAY} within={path} />}
      {way === 'weekday' && (
        <div className="row top field-row">
          <Select
            label="Which"
            options={NTHS}
            value={asText(monthly.nth)}
            onChange={(nth) => set({ ...monthly, nth: Number(nth) || nth })}
            width={110}
          />
          <SpecField spec={WEEKDAY} within={path} />
        </div>
      )}
      <WholeProblem path={path} />
      <Checkbox
        label="Only in some months"
        value={monthly.months !== undefined}
        onChange={(on) => set(withValue(monthly, ['months'], on ? [3, 6, 9, 12] : undefined))}
      />
      {monthly.months !== undefined && (
        <Picks label="Months" path={[...path, 'months']} options={MONTHS} columns={6} />
      )}
    </>
  );
}
