import { type ReactNode, useState } from 'react';
import { api } from '../data/api.ts';
import { Dialog } from '../parts/dialog.tsx';
import { TextField } from '../parts/fields.tsx';
import { toast } from '../parts/toast.tsx';

/** Two fields for a new password. `password` is undefined until they agree. */
export function useNewPassword({ autoFocus = false } = {}): { password?: string; fields: ReactNode } {
  const [first, setFirst] = useState('');
  const [second, setSecond] = useState('');
  const error = first.startsWith(second) ? undefined : 'The two differ.';
  return {
    password: first && first === second ? first : undefined,
    fields: (
      <div className="columns">
        <TextField
          label="Password"
          type="password"
          hint="At least 8 characters"
          value={first}
          onChange={setFirst}
          autoFocus={autoFocus}
        />
        <TextField label="Once more" type="password" value={second} onChange={setSecond} error={error} />
      </div>
    ),
  };
}

export function PasswordDialog({ login, onClose }: { login: string; onClose(): void }): ReactNode {
  const { password = '', fields } = useNewPassword({ autoFocus: true });
  async function run(): Promise<void> {
    await api.users.setPassword({ login, password });
    toast(`Changed the password of ${login}.`);
  }
  return (
    <Dialog
      title={`New password for ${login}`}
      onClose={onClose}
      submit={{ label: 'Set password', disabled: !password, run }}
    >
      {fields}
    </Dialog>
  );
}
