import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { api } from '../data/api.ts';
import { useMay } from '../data/session.ts';
import { useQuery } from '../data/use-query.ts';
import { ComboField } from '../parts/choices.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { type FieldProps, TextArea } from '../parts/fields.tsx';
import { useForm } from './form.ts';
import { asText } from './spellings.ts';

/** The name of a secret. One that does not exist yet can be given its value here. */
export function SecretInput(props: FieldProps<string>): ReactNode {
  const name = props.value.trim();
  const { draft, forSettings } = useForm();
  const group = forSettings ? null : asText(draft.group);
  const maySet = useMay('secrets', group);
  const { data: secrets } = useQuery(() => api.secrets.list(), []);
  const usable = secrets?.filter(
    (secret) => secret.status !== 'missing' && (secret.group ?? group) === group,
  );
  const names = usable?.map((secret) => secret.name);
  const isElsewhere = secrets?.some((secret) => secret.name === name && secret.status !== 'missing');
  const [value, setValue] = useState<string>();
  const isUnknown = name !== '' && names !== undefined && !names.includes(name);
  const unknown = isElsewhere ? (
    'That secret belongs to another group.'
  ) : (
    <>
      No secret has this name.{' '}
      {maySet && (
        // React Aria's button would take itself for the one that opens the suggestions.
        <button type="button" className="link" onClick={() => setValue('')}>
          Create it
        </button>
      )}
    </>
  );
  return (
    <div className={`secret-input ${props.hideLabel ? 'bare' : ''}`}>
      <ComboField
        {...props}
        options={names ?? []}
        placeholder="Name of a secret"
        hint={isUnknown ? unknown : undefined}
      />
      <KeyRound aria-hidden />
      {value !== undefined && (
        <Dialog
          title={`Create the secret “${name}”`}
          onClose={() => setValue(undefined)}
          submit={{
            label: 'Create secret',
            disabled: value === '',
            run: () => api.secrets.set({ name, value, group }),
          }}
        >
          <div className="masked">
            <TextArea
              label="Value"
              value={value}
              onChange={setValue}
              hint="It is sealed at once, and cannot be read back."
              autoFocus
              mono
            />
          </div>
        </Dialog>
      )}
    </div>
  );
}
