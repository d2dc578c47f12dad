import { type ReactNode, useState } from 'react';
import {
  completeRights,
  RIGHT_MEANINGS,
  RIGHTS,
  type Right,
  WHOLE_DATABASE_RIGHTS,
} from '../../src-main/model/access/rights.ts';
import type { Role } from '../../src-main/model/access/role.ts';
import { api } from '../data/api.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Checkbox, TextField } from '../parts/fields.tsx';

const SECTIONS = [
  {
    title: 'In the groups for which it is held',
    rights: RIGHTS.filter((right) => !WHOLE_DATABASE_RIGHTS.includes(right)),
  },
  { title: 'Only when held for all groups', rights: WHOLE_DATABASE_RIGHTS },
];

/** Makes a role, from nothing or as a `copy`; changes one; or shows a built-in one. */
export function RoleDialog({
  role,
  copy,
  onClose,
}: {
  role?: Role;
  copy?: boolean;
  onClose(): void;
}): ReactNode {
  const [old] = useState(copy ? undefined : role);
  const [name, setName] = useState(old?.name ?? '');
  const [rights, setRights] = useState<Right[]>(role?.rights ?? ['view']);
  const others = (right: Right): Right[] => rights.filter((each) => each !== right);
  const submit = {
    label: old ? 'Save' : 'Create role',
    disabled: !name.trim() || rights.length === 0,
    run: () => (old ? api.roles.change({ name, rights, base: old }) : api.roles.add({ name, rights })),
  };
  return (
    <Dialog
      entered={[name, rights]}
      title={old ? `Rights of ${name}` : 'New role'}
      width={680}
      onClose={onClose}
      submit={old?.builtIn ? undefined : submit}
    >
      {!old && <TextField label="Name" value={name} onChange={setName} autoFocus />}
      {SECTIONS.map((section) => (
        <fieldset key={section.title} className="rights">
          <legend className="field-label">{section.title}</legend>
          {section.rights.map((right) => (
            <Checkbox
              key={right}
              label={right}
              hint={RIGHT_MEANINGS[right]}
              disabled={old?.builtIn || completeRights(others(right)).includes(right)}
              value={rights.includes(right)}
              onChange={(chosen) => setRights(completeRights(chosen ? [...rights, right] : others(right)))}
            />
          ))}
        </fieldset>
      ))}
    </Dialog>
  );
}
