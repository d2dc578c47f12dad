import { type ReactNode, useState } from 'react';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { Select } from '../parts/choices.tsx';
import { type FieldProps, TextField } from '../parts/fields.tsx';

// No group's name can hold a line break.
const ALL = '\nall';
const NEW = '\nnew';

/** All groups (null), or one: which need not have a task yet. */
export function ScopeSelect({ value, onChange, ...field }: FieldProps<string | null>): ReactNode {
  const groups = useQuery(() => api.tasks.groups(), []).data ?? [];
  const [typing, setTyping] = useState(false);
  if (typing)
    return <TextField {...field} placeholder="Group" value={value ?? ''} onChange={onChange} autoFocus />;
  const names = new Set([
    ...groups.flatMap(({ name, system }) => (system ? [] : [name])),
    ...(value === null ? [] : [value]),
  ]);
  return (
    <Select
      {...field}
      options={[
        { value: ALL, label: 'All groups' },
        ...[...names].map((name) => ({ value: name, label: name || 'Tasks without a group' })),
        { value: NEW, label: 'Another group…' },
      ]}
      value={value ?? ALL}
      onChange={(chosen) => {
        setTyping(chosen === NEW);
        onChange(chosen === ALL ? null : chosen === NEW ? '' : chosen);
      }}
    />
  );
}
