import { FileUp, KeyRound, Type } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LONGEST_JOB_TEXT } from '../../src-main/model/jobs/fields.ts';
import { isSecretReference } from '../../src-main/model/secrets/secret.ts';
import { api, desktop } from '../data/api.ts';
import { Button } from '../parts/button.tsx';
import { type FieldProps, GrowingField, TextArea } from '../parts/fields.tsx';
import { toast } from '../parts/toast.tsx';
import type { Field } from './field-spec.ts';
import { SecretInput } from './secret-input.tsx';
import { asText } from './spellings.ts';

type TextInputProps = FieldProps<unknown> & Pick<Field, 'mono' | 'keepEmpty'> & { script?: string };

/** Text, or a secret in its place. `script` is the key of a field of several lines, which a file can fill. */
export function TextInput({ script, keepEmpty, ...props }: TextInputProps): ReactNode {
  const { label, value, onChange } = props;
  const [setAside, keep] = useState<unknown>(keepEmpty ? '' : undefined);
  const isSecret = isSecretReference(value);
  const type = (text: string): void => onChange(text === '' && !keepEmpty ? undefined : text);

  function toggle(): void {
    if (!isSecret) keep(value);
    onChange(isSecret ? setAside : { secret: '' });
  }

  async function copyFileIn(): Promise<void> {
    const [file] = await desktop.openFiles({
      title: `Copy a file into “${label}”`,
      maxBytes: LONGEST_JOB_TEXT,
    });
    if (!file) return;
    onChange(await api.editing.fileText({ name: file.name, bytes: file.bytes, option: script ?? '' }));
    toast(`${file.name} was copied in. Later changes to the file do not reach the task.`);
  }

  const Text = script ? TextArea : GrowingField;
  return (
    <div className={`text-input ${props.hideLabel ? 'bare' : ''} ${isSecret ? 'secret' : ''}`}>
      {isSecret ? (
        <SecretInput
          {...props}
          hasLines={Boolean(script)}
          value={value.secret}
          onChange={(secret) => onChange({ secret })}
        />
      ) : (
        <Text {...props} value={asText(value)} onChange={type} />
      )}
      <div className="text-tools">
        {script && !isSecret && (
          <Button
            icon={FileUp}
            label={`Copy a file into ${label}`}
            variant="quiet"
            size="small"
            onPress={copyFileIn}
          />
        )}
        <Button
          icon={isSecret ? Type : KeyRound}
          label={isSecret ? `Use plain text for ${label}` : `Use a secret for ${label}`}
          variant="quiet"
          size="small"
          onPress={toggle}
        />
      </div>
    </div>
  );
}
