import { FileUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LARGEST_SECRET } from '../../src-main/model/secrets/secret.ts';
import { api, desktop, type Result } from '../data/api.ts';
import { useSession } from '../data/session.ts';
import { Button } from '../parts/button.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { GrowingField, TextField } from '../parts/fields.tsx';
import { toast } from '../parts/toast.tsx';
import { ScopeSelect } from '../users/scope-select.tsx';

export type Secret = Result<typeof api.secrets.list>[number];

interface Props {
  /** Without one, a new secret. */
  secret?: Secret;
  taken: Secret[];
  onClose(): void;
}

export function SecretDialog({ secret, taken, onClose }: Props): ReactNode {
  const scope = useSession((state) => state.session?.rights.secrets);
  const [name, setName] = useState(secret?.name ?? '');
  const [group, setGroup] = useState(secret ? secret.group : scope?.all ? null : (scope?.groups[0] ?? null));
  const [value, setValue] = useState('');
  const [file, setFile] = useState<{ name: string; bytes: Uint8Array }>();
  const isNew = !secret || secret.status === 'missing';
  const clash = !secret && taken.some((each) => each.name === name.trim() && each.status !== 'missing');

  async function chooseFile(): Promise<void> {
    const [chosen] = await desktop.openFiles({
      title: 'A file that holds the secret',
      maxBytes: 2 * LARGEST_SECRET,
    });
    setFile(chosen && { name: chosen.name, bytes: chosen.bytes });
  }
  async function run(): Promise<void> {
    const saved = await api.secrets.set({
      name,
      value: file ?? value,
      // Left out, it stays in the group that it has by now.
      group: isNew || group !== secret.group ? group : undefined,
      isNew,
    });
    toast(`Sealed and saved ${saved.name}.`);
  }
  return (
    <Dialog
      entered={[name, group, value, file?.name]}
      title={secret ? `Set ${name}` : 'New secret'}
      onClose={onClose}
      submit={{
        label: 'Seal and save',
        needs: 'secrets',
        group,
        disabled: !name.trim() || clash || !(value || file),
        run,
      }}
      actions={
        <Button icon={FileUp} onPress={chooseFile}>
          From a file
        </Button>
      }
    >
      {!secret && (
        <TextField
          label="Name"
          value={name}
          onChange={setName}
          error={clash ? 'There is already a secret of this name.' : undefined}
          autoFocus
        />
      )}
      <GrowingField
        label="Value"
        type="password"
        hint="Once it is saved, no console can show it."
        placeholder={file && `The text of ${file.name}`}
        value={file ? '' : value}
        onChange={(typed) => {
          setFile(undefined);
          setValue(typed);
        }}
        autoFocus={Boolean(secret)}
      />
      <ScopeSelect
        label="For"
        hint="The settings can use only a secret for all groups."
        value={group}
        onChange={setGroup}
      />
    </Dialog>
  );
}
