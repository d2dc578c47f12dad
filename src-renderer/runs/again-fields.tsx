import type { ReactNode } from 'react';
import { useMissingRight } from '../data/session.ts';
import { Checkbox, TextField } from '../parts/fields.tsx';

interface AgainFieldsProps {
  group: string;
  /** Nothing while the box is not ticked. */
  reason: string | undefined;
  onChange(reason: string | undefined): void;
}

export function lacksReason(reason: string | undefined): string | false {
  return reason?.trim() === '' && 'Say why it is to run again.';
}

export function againInput(reason: string | undefined): { again?: true; reason?: string } {
  return reason === undefined ? {} : { again: true, reason };
}

/** Overrides `oncePerDate`. */
export function AgainFields({ group, reason, onChange }: AgainFieldsProps): ReactNode {
  const missing = useMissingRight()({ needs: 'override', group });
  return (
    <>
      <Checkbox
        label="Repeat once-per-date work"
        hint={missing ?? 'Even where it is done for the date. Your name and reason are recorded.'}
        disabled={Boolean(missing)}
        value={reason !== undefined}
        onChange={(again) => onChange(again ? '' : undefined)}
      />
      {reason !== undefined && <TextField label="Reason" value={reason} onChange={onChange} autoFocus />}
    </>
  );
}
