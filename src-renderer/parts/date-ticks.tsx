import type { ReactNode } from 'react';
import { Checkbox } from './fields.tsx';

interface DateTicksProps {
  dates: string[];
  chosen: string[];
  onChange(chosen: string[]): void;
  hintFor?(date: string): string | undefined;
}

/** Any of several business dates. */
export function DateTicks({ dates, chosen, onChange, hintFor }: DateTicksProps): ReactNode {
  const isAll = chosen.length === dates.length;
  return (
    <fieldset className="stack tight choice-list" aria-label="Business dates">
      <Checkbox
        label={`All ${dates.length} dates`}
        value={isAll}
        mixed={!isAll && chosen.length > 0}
        onChange={(all) => onChange(all ? dates : [])}
      />
      <div className="date-ticks numeric">
        {dates.map((date) => (
          <Checkbox
            key={date}
            label={date}
            hint={hintFor?.(date)}
            value={chosen.includes(date)}
            onChange={(on) => onChange(dates.filter((each) => (each === date ? on : chosen.includes(each))))}
          />
        ))}
      </div>
    </fieldset>
  );
}
