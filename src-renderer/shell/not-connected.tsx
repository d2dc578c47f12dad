import { Database, Lock, Unplug } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { messageOf } from '../../src-main/model/errors.ts';
import { openDatabase } from '../connections/open-database.ts';
import { useDesktop } from '../data/desktop-state.ts';
import { usePulse } from '../data/pulse.ts';
import { navigate } from '../navigation/navigation.ts';
import { Button } from '../parts/button.tsx';
import { Checkbox, TextField } from '../parts/fields.tsx';
import { Screen } from '../parts/screen.tsx';
import { Empty, Loading } from '../parts/states.tsx';

const another = <Button onPress={() => navigate({ screen: 'connections' })}>Choose another database</Button>;

/** Covers every screen while the open database does not let this login in. */
export function ShutOut(): ReactNode {
  const { label } = useDesktop((state) => state.connection);
  const { shutOut, cutOff } = usePulse();
  return shutOut === 'login' ? (
    <Screen title="Log in">
      <Empty icon={Lock} title="The database refuses this login" actions={<Login />}>
        {cutOff}
      </Empty>
    </Screen>
  ) : (
    <Screen title="No access">
      <Empty icon={Lock} title="This login holds no role in Belfry" actions={another}>
        Ask an Admin for a role for {label}. The console carries on as soon as it has one.
      </Empty>
    </Screen>
  );
}

/** Stands in for every screen until a database is open. */
export function NotConnected(): ReactNode {
  const { status, label, message } = useDesktop((state) => state.connection);
  if (status === 'needs-password') {
    return (
      <Screen title="Log in">
        <Empty icon={Lock} title={label} actions={<Login />} />
      </Screen>
    );
  }
  if (status !== 'connecting') {
    const isNew = status === 'not-set-up';
    const retry = (
      <Button variant="primary" onPress={() => openDatabase({})}>
        {isNew ? 'Set it up…' : 'Try again'}
      </Button>
    );
    return (
      <Screen title="Not connected">
        <Empty
          icon={isNew ? Database : status === 'shut-out' ? Lock : Unplug}
          title={
            isNew
              ? `${label} is not set up for Belfry yet`
              : status === 'shut-out'
                ? 'The database does not let this login in'
                : 'The database could not be opened'
          }
          actions={
            <>
              {retry}
              {another}
            </>
          }
        >
          {message}
        </Empty>
      </Screen>
    );
  }
  return (
    <Screen title="Starting">
      <Loading label={message ?? 'Opening the database'} />
    </Screen>
  );
}

function Login(): ReactNode {
  const canSave = useDesktop((state) => state.canSavePassword);
  const [password, setPassword] = useState('');
  const [savePassword, setSavePassword] = useState(false);
  const [error, setError] = useState<string>();

  function logIn(event: FormEvent): void {
    event.preventDefault();
    openDatabase({ password, savePassword }).catch((failure) => setError(messageOf(failure)));
  }

  return (
    <form className="stack login-form" onSubmit={logIn}>
      <TextField
        label="Password"
        type="password"
        value={password}
        onChange={setPassword}
        error={error}
        hint={!canSave && 'This machine has no keychain, so Belfry asks each time.'}
        autoFocus
      />
      {canSave && (
        <Checkbox label="Keep it in the keychain" value={savePassword} onChange={setSavePassword} />
      )}
      <Button type="submit" variant="primary">
        Log in
      </Button>
      {another}
    </form>
  );
}
