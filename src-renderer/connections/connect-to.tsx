import { type ReactNode, useState } from 'react';
import { api } from '../data/api.ts';
import { useDesktop } from '../data/desktop-state.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Checkbox, TextField } from '../parts/fields.tsx';
import { toast } from '../parts/toast.tsx';
import { openDatabase } from './open-database.ts';

interface Login {
  password?: string;
  savePassword?: boolean;
}

/** Switches this console to a profile, which then becomes the saved choice. */
export async function connectTo(profile: string, login: Login & { setUp?: boolean } = {}): Promise<void> {
  await openDatabase({ profile, ...login });
  await api.profiles.use({ name: profile });
  toast(`Connected to ${profile}.`);
}

/** A password field that offers the keychain, where there is one. */
export function usePassword({ autoFocus = false } = {}): {
  login: Login;
  setPassword(text: string): void;
  fields: ReactNode;
} {
  const canSave = useDesktop((state) => state.canSavePassword);
  const [password, setPassword] = useState('');
  const [savePassword, setSavePassword] = useState(false);
  return {
    login: password ? { password, savePassword } : {},
    setPassword,
    fields: (
      <>
        <TextField
          label="Password"
          type="password"
          hint={!canSave && 'It is not saved, since this machine has no keychain.'}
          value={password}
          onChange={setPassword}
          autoFocus={autoFocus}
        />
        {canSave && (
          <Checkbox label="Keep it in the keychain" value={savePassword} onChange={setSavePassword} />
        )}
      </>
    ),
  };
}

export function LoginDialog({ profile, onClose }: { profile: string; onClose(): void }): ReactNode {
  const { login, fields } = usePassword({ autoFocus: true });
  return (
    <Dialog
      title={`Log in to ${profile}`}
      onClose={onClose}
      submit={{ label: 'Log in', disabled: !login.password, run: () => connectTo(profile, login) }}
    >
      {fields}
    </Dialog>
  );
}
