import type { ReactNode } from 'react';
import { listOf } from '../../src-main/model/schedules/schedule.ts';
import { WEEKDAYS, weekdayName } from '../../src-main/model/time/day.ts';
import { MultiSegments } from '../parts/choices.tsx';
import type { Path } from './draft.ts';
import { field } from './field-spec.ts';
import { useSlot } from './form.ts';
import { SpecField } from './spec-field.tsx';

const TIMES = field('times', 'at', 'At', {
  width: 200,
  placeholder: '18:00',
  hint: 'A time, or several: 06:00, 18:00',
});

export function TimesField({ kind }: { kind: string }): ReactNode {
  return <SpecField spec={TIMES} within={['schedule', kind]} />;
}

export function CountField({ kind, unit }: { kind: string; unit: string }): ReactNode {
  return (
    <SpecField
      spec={field('number', 'every', `Every how many ${unit}`, { width: 150, placeholder: '1' })}
      within={['schedule', kind]}
    />
  );
}

const DAYS = WEEKDAYS.map((day) => ({ value: day, label: weekdayName(day).slice(0, 3) }));

export function WeekdayPicks({ path }: { path: Path }): ReactNode {
  return <Picks label="On" path={path} options={DAYS} />;
}

interface PicksProps {
  label: string;
  path: Path;
  options: { value: string | number; label: string }[];
  /** In rows of this many, as on a calendar. */
  columns?: number;
}

/** Any of a few days or months. */
export function Picks({ label, path, options, columns }: PicksProps): ReactNode {
  const { value, set, error } = useSlot(path);
  return (
    <div className="field picks" data-columns={columns}>
      <span className="field-label" aria-hidden>
        {label}
      </span>
      <MultiSegments
        label={label}
        options={options.map((option) => ({ ...option, value: String(option.value) }))}
        value={listOf(value).map(String)}
        onChange={(picked) =>
          set(options.map((option) => option.value).filter((each) => picked.includes(String(each))))
        }
      />
      {error && <span className="field-error">{error}</span>}
    </div>
  );
}
