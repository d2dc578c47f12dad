import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Role } from '../../src-main/model/access/role.ts';
import type { HeldRole, User } from '../../src-main/model/access/user.ts';
import { api } from '../data/api.ts';
import { Button } from '../parts/button.tsx';
import { Select } from '../parts/choices.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Checkbox, TextField } from '../parts/fields.tsx';
import { useNewPassword } from './password-dialog.tsx';
import { ScopeSelect } from './scope-select.tsx';

const FIRST_ROLE: HeldRole = { role: 'Operator', group: null };

function without(roles: HeldRole[], others: HeldRole[]): HeldRole[] {
  return roles.filter(
    ({ role, group }) => !others.some((other) => other.role === role && other.group === group),
  );
}

/** Adds a user or, with `user`, changes their roles. */
export function UserDialog({
  user,
  roles,
  onClose,
}: {
  user?: User;
  roles: Role[];
  onClose(): void;
}): ReactNode {
  const [login, setLogin] = useState(user?.login ?? '');
  const [create, setCreate] = useState(false);
  const [held, setHeld] = useState(user?.roles ?? [FIRST_ROLE]);
  const { password, fields } = useNewPassword();

  const run = (): Promise<unknown> =>
    user
      ? api.users.change({ login, add: without(held, user.roles), remove: without(user.roles, held) })
      : api.users.add({ login, roles: held, ...(create && { create, password }) });
  const disabled = !login.trim() || (!user && held.length === 0) || (create && !password);
  return (
    <Dialog
      entered={[login, create, held]}
      title={user ? `Roles of ${login}` : 'Add a user'}
      width={520}
      onClose={onClose}
      submit={{ label: user ? 'Save' : 'Add user', disabled, run }}
    >
      {!user && (
        <>
          <TextField
            label="Login"
            hint="Their PostgreSQL login"
            value={login}
            onChange={setLogin}
            autoFocus
          />
          <Checkbox label="Create this login on the server" value={create} onChange={setCreate} />
          {create && fields}
        </>
      )}
      <HeldRoles roles={roles} held={held} onChange={setHeld} />
    </Dialog>
  );
}

function HeldRoles({
  roles,
  held,
  onChange,
}: {
  roles: Role[];
  held: HeldRole[];
  onChange(held: HeldRole[]): void;
}): ReactNode {
  return (
    <div className="stack tight held-roles">
      {held.map((each, index) => {
        const change = (part: Partial<HeldRole>): void => onChange(held.with(index, { ...each, ...part }));
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: both values of a row can change
          <div key={index} className="row">
            <Select
              label="Role"
              hideLabel={index > 0}
              options={roles.map(({ name }) => name)}
              value={each.role}
              onChange={(role) => change({ role })}
            />
            <ScopeSelect
              label="For"
              hideLabel={index > 0}
              value={each.group}
              onChange={(group) => change({ group })}
            />
            <Button
              icon={X}
              variant="quiet"
              label={`Take away ${each.role}`}
              onPress={() => onChange(held.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div className="row">
        <Button icon={Plus} variant="quiet" size="small" onPress={() => onChange([...held, FIRST_ROLE])}>
          {held.length > 0 ? 'Another role' : 'Give a role'}
        </Button>
      </div>
    </div>
  );
}
