import type { ReactNode } from 'react';
import { Checkbox, type FieldProps, TextArea, TextField } from '../parts/fields.tsx';
import { useSlot } from './form.ts';
import { GroupInput } from './name-inputs.tsx';
import { asText } from './spellings.ts';

function useText(key: string): Pick<FieldProps<string>, 'value' | 'onChange' | 'error'> {
  const { value, set, error } = useSlot([key]);
  return { value: asText(value), onChange: (text) => set(text || undefined), error };
}

export function IdentityForm({ isNew }: { isNew: boolean }): ReactNode {
  const [name, group, description] = [useText('name'), useText('group'), useText('description')];
  const isStep = useSlot(['flow']).value !== undefined;
  const suspended = useSlot(['suspended']);
  return (
    <div className="stack">
      <div className="row top field-row">
        <TextField label="Name" {...name} autoFocus={isNew} />
        <GroupInput
          label="Group"
          placeholder="None"
          width={200}
          disabled={isStep && !group.error}
          {...group}
        />
      </div>
      <TextArea
        label="Description"
        placeholder="What it is for, and where its runbook is"
        rows={2}
        {...description}
      />
      {isNew && (
        <Checkbox
          label="Keep it suspended for now"
          value={suspended.value === true}
          onChange={(on) => suspended.set(on || undefined)}
        />
      )}
    </div>
  );
}
