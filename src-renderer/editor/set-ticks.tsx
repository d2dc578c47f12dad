import type { ReactNode } from 'react';
import { Checkbox } from '../parts/fields.tsx';

interface SetTicksProps {
  label: string;
  /** '' is the default set. */
  names: string[];
  chosen: string[];
  onChange(ticked: string[]): void;
  hint?: string;
  error?: string;
}

/** A box to tick for each holiday set. */
export function SetTicks({ label, names, chosen, onChange, hint, error }: SetTicksProps): ReactNode {
  const tick = (name: string, on: boolean): void =>
    onChange(names.filter((each) => (each === name ? on : chosen.includes(each))));
  return (
    <fieldset className="field" aria-label={label}>
      <span className="field-label" aria-hidden>
        {label}
      </span>
      <div className="row wrap field-row">
        {names.map((name) => (
          <Checkbox
            key={name}
            label={name || 'Default'}
            value={chosen.includes(name)}
            onChange={(on) => tick(name, on)}
          />
        ))}
      </div>
      {(error || hint) && <span className={error ? 'field-error' : 'field-hint'}>{error ?? hint}</span>}
    </fieldset>
  );
}
