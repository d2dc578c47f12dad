import { KeyRound, Pencil, UserMinus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeScope } from '../../src-main/model/access/rights.ts';
import type { Role } from '../../src-main/model/access/role.ts';
import type { User } from '../../src-main/model/access/user.ts';
import { api } from '../data/api.ts';
import { useSession } from '../data/session.ts';
import type { Query } from '../data/use-query.ts';
import { Badge } from '../parts/badges.tsx';
import { Banner } from '../parts/banner.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Checkbox } from '../parts/fields.tsx';
import { Menu } from '../parts/menu.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { PasswordDialog } from './password-dialog.tsx';
import { UserDialog } from './user-dialog.tsx';

const OWNER = "The schema's owner is always Admin.";

function rolesInWords({ owner, roles }: User): string {
  if (owner) return 'Admin, as the owner of the schema';
  const scopes = (name: string): string[] =>
    roles.flatMap(({ role, group }) => (role === name ? [describeScope(group)] : []));
  return [...new Set(roles.map(({ role }) => role))]
    .map((role) => `${role} for ${scopes(role).join(', ')}`)
    .join('; ');
}

export function UserTable({ query, roles }: { query: Query<User[]>; roles: Role[] }): ReactNode {
  const me = useSession((state) => state.session?.login);
  const [open, setOpen] = useState<{ dialog: 'roles' | 'password' | 'remove'; user: User }>();
  const onClose = (): void => setOpen(undefined);
  const columns: Column<User>[] = [
    {
      title: 'Login',
      cell: ({ login }) => (
        <div className="row grow">
          <span className="truncate strong" title={login}>
            {login}
          </span>
          {login === me && <Badge>You</Badge>}
        </div>
      ),
    },
    {
      title: 'Roles',
      width: '3fr',
      cell: (user) => rolesInWords(user) || <span className="muted">None</span>,
    },
    {
      title: 'Actions',
      hideTitle: true,
      width: 40,
      cell: (user) => (
        <Menu
          label={`Actions on ${user.login}`}
          items={[
            {
              label: 'Change roles',
              icon: Pencil,
              disabled: user.owner && OWNER,
              onAction: () => setOpen({ dialog: 'roles', user }),
            },
            {
              label: 'Set password',
              icon: KeyRound,
              disabled: !user.madeHere && 'Belfry did not create this login.',
              onAction: () => setOpen({ dialog: 'password', user }),
            },
            {
              label: 'Remove',
              icon: UserMinus,
              danger: true,
              separated: true,
              disabled: user.owner && OWNER,
              onAction: () => setOpen({ dialog: 'remove', user }),
            },
          ]}
        />
      ),
    },
  ];
  return (
    <>
      <Table
        label="Users"
        query={query}
        columns={columns}
        rows={query.data ?? []}
        rowKey={(user) => user.login}
        onOpen={(user) => !user.owner && setOpen({ dialog: 'roles', user })}
      />
      {open?.dialog === 'roles' && <UserDialog user={open.user} roles={roles} onClose={onClose} />}
      {open?.dialog === 'password' && <PasswordDialog login={open.user.login} onClose={onClose} />}
      {open?.dialog === 'remove' && (
        <RemoveDialog user={open.user} isMe={open.user.login === me} onClose={onClose} />
      )}
    </>
  );
}

function RemoveDialog({ user, isMe, onClose }: { user: User; isMe: boolean; onClose(): void }): ReactNode {
  const { login, madeHere } = user;
  const [dropLogin, setDropLogin] = useState(false);
  return (
    <Dialog
      title={`Remove ${login}?`}
      onClose={onClose}
      submit={{ label: 'Remove', danger: true, run: () => api.users.remove({ login, dropLogin }) }}
    >
      <p>All access ends at once, on open connections too. The audit trail keeps what they did.</p>
      {madeHere && (
        <Checkbox label="Also drop the login from the server" value={dropLogin} onChange={setDropLogin} />
      )}
      {isMe && <Banner tone="warn">This is your own login. Only another Admin can let you in again.</Banner>}
    </Dialog>
  );
}
