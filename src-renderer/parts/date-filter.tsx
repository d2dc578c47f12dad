import { type ReactNode, useEffect, useState } from 'react';
import { dateSchema } from '../../src-main/model/time/time.ts';
import { TextField } from './fields.tsx';

/** A business date in a toolbar. It takes effect once the text is a whole date, or empty. */
export function DateFilter({ date, onChange }: { date: string; onChange(date: string): void }): ReactNode {
  const [typed, setTyped] = useState(date);
  const [hasLeft, setHasLeft] = useState(false);
  useEffect(() => setTyped(date), [date]);
  function type(text: string): void {
    setTyped(text);
    setHasLeft(false);
    const whole = text.trim();
    if (whole === '' || dateSchema.safeParse(whole).data === whole) onChange(whole);
  }
  return (
    <TextField
      label="Business date"
      hideLabel
      width={112}
      placeholder="Business date"
      value={typed}
      onChange={type}
      onBlur={() => setHasLeft(true)}
      error={hasLeft && typed.trim() !== date ? 'Write YYYY-MM-DD.' : undefined}
    />
  );
}
