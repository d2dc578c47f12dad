import { Copy, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { RIGHTS } from '../../src-main/model/access/rights.ts';
import type { Role } from '../../src-main/model/access/role.ts';
import { api } from '../data/api.ts';
import type { Query } from '../data/use-query.ts';
import { Badge } from '../parts/badges.tsx';
import { confirm } from '../parts/confirm.tsx';
import { Menu } from '../parts/menu.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { RoleDialog } from './role-dialog.tsx';

const BUILT_IN = 'A built-in role stays as it is.';

async function remove({ name }: Role): Promise<void> {
  if (
    await confirm({
      title: `Delete the role ${name}?`,
      body: 'Nobody holds it.',
      action: 'Delete',
      danger: true,
    })
  ) {
    await api.roles.delete({ name });
  }
}

export function RoleTable({ query }: { query: Query<Role[]> }): ReactNode {
  const [open, setOpen] = useState<{ role: Role; copy?: boolean }>();
  const columns: Column<Role>[] = [
    {
      title: 'Role',
      width: 220,
      cell: ({ name, builtIn }) => (
        <div className="row grow">
          <span className="truncate strong" title={name}>
            {name}
          </span>
          {builtIn && <Badge>Built in</Badge>}
        </div>
      ),
    },
    {
      title: 'Rights',
      cell: ({ rights }) => (rights.length === RIGHTS.length ? 'Every right' : rights.join(', ')),
    },
    {
      title: 'Users',
      width: 64,
      align: 'end',
      cell: ({ users }) => <span className="numeric">{users}</span>,
    },
    {
      title: 'Actions',
      hideTitle: true,
      width: 40,
      cell: (role) => (
        <Menu
          label={`Actions on ${role.name}`}
          items={[
            {
              label: 'Change rights',
              icon: Pencil,
              disabled: role.builtIn && BUILT_IN,
              onAction: () => setOpen({ role }),
            },
            { label: 'Copy', icon: Copy, onAction: () => setOpen({ role, copy: true }) },
            {
              label: 'Delete',
              icon: Trash2,
              danger: true,
              separated: true,
              disabled: role.builtIn ? BUILT_IN : role.users > 0 && 'Someone holds it.',
              onAction: () => remove(role),
            },
          ]}
        />
      ),
    },
  ];
  return (
    <>
      <Table
        label="Roles"
        query={query}
        columns={columns}
        rows={query.data ?? []}
        rowKey={(role) => role.name}
        onOpen={(role) => setOpen({ role })}
      />
      {open && <RoleDialog {...open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
