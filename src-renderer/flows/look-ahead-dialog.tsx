import { type ReactNode, useState } from 'react';
import { api } from '../data/api.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { useQuery } from '../data/use-query.ts';
import { navigate } from '../navigation/navigation.ts';
import { ComboField } from '../parts/choices.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { TextField } from '../parts/fields.tsx';

export function LookAheadDialog({ firstDate, onClose }: { firstDate: string; onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const [date, setDate] = useState(firstDate);
  const search = useDebounced(name);
  const found = useQuery(() => api.tasks.list({ search, sort: 'name', limit: 30 }), [search], {
    live: false,
  });
  async function show(): Promise<void> {
    const { businessDate } = await api.flows.get({ name, date });
    navigate({ screen: 'flow', name: name.trim(), date: businessDate });
  }
  return (
    <Dialog
      title="Look ahead"
      onClose={onClose}
      submit={{ label: 'Show', disabled: !name.trim(), run: show }}
    >
      <p>See what would run on a date, and hold or skip it in advance.</p>
      <ComboField
        label="Flow, or a task in one"
        options={found.data?.rows.map((task) => task.name) ?? []}
        value={name}
        onChange={setName}
        autoFocus
      />
      <TextField label="Business date" placeholder="YYYY-MM-DD" value={date} onChange={setDate} />
    </Dialog>
  );
}
