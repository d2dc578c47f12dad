import { ChevronDown, KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isUrlSecret, urlSecretLabel } from '../../src-main/model/secrets/url-secret.ts';
import { api } from '../data/api.ts';
import { useMay } from '../data/session.ts';
import { useQuery } from '../data/use-query.ts';
import { Button } from '../parts/button.tsx';
import { type FieldProps, GrowingField, TextArea } from '../parts/fields.tsx';
import { Menu } from '../parts/menu.tsx';
import { useForm } from './form.ts';
import { asText } from './spellings.ts';
import { newSecretName, typedSecrets } from './typed-secrets.ts';

/** Its value is a secret's name. That is chosen from a menu: whatever is typed is a new secret's value. */
export function SecretInput({ hasLines, ...props }: FieldProps<string> & { hasLines?: boolean }): ReactNode {
  const { label, value: name, onChange } = props;
  const { draft, forSettings } = useForm();
  const group = forSettings ? null : asText(draft.group);
  const maySet = useMay('secrets', group);
  const { data: secrets = [] } = useQuery(() => api.secrets.list(), []);
  const [, redraw] = useState('');
  const typed = typedSecrets.get(name);
  const usable = secrets.filter(
    (secret) => secret.status !== 'missing' && (secret.group ?? group) === group && !isUrlSecret(secret.name),
  );

  function type(text: string): void {
    const owner = forSettings ? 'settings' : asText(draft.name);
    const newName = typed === undefined ? newSecretName(owner, label) : name;
    if (text === '') typedSecrets.delete(newName);
    else typedSecrets.set(newName, text);
    redraw(text);
    onChange(text === '' ? '' : newName);
  }

  function hint(): string | undefined {
    if (typed !== undefined) return 'It is sealed when you save, and cannot be read back.';
    const known = secrets.find((secret) => secret.name === name);
    if (known?.status === 'missing') return 'That secret is not set.';
    return known && (known.group ?? group) !== group ? 'That secret belongs to another group.' : undefined;
  }

  const invitation = maySet ? 'Type it, or choose a secret' : 'Choose a secret';
  const field = {
    ...props,
    value: typed ?? '',
    onChange: type,
    disabled: !maySet,
    placeholder: name ? (urlSecretLabel(name) ?? name) : invitation,
    hint: hint(),
  };
  return (
    <div className={`secret-input ${props.hideLabel ? 'bare' : ''} ${name ? 'named' : ''}`}>
      {hasLines ? <TextArea {...field} rows={1} masked /> : <GrowingField {...field} type="password" />}
      <KeyRound aria-hidden />
      <Menu
        label="Secrets"
        items={[
          { label: 'No secret', onAction: () => onChange('') },
          ...usable.map((secret) => ({ label: secret.name, onAction: () => onChange(secret.name) })),
        ]}
      >
        <Button icon={ChevronDown} label={`Choose a secret for ${label}`} variant="quiet" size="small" />
      </Menu>
    </div>
  );
}
