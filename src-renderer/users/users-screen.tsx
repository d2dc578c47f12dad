import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../data/api.ts';
import { useDesktop } from '../data/desktop-state.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewState } from '../data/view-state.ts';
import { Banner } from '../parts/banner.tsx';
import { Button } from '../parts/button.tsx';
import { Screen } from '../parts/screen.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { RoleDialog } from './role-dialog.tsx';
import { RoleTable } from './role-table.tsx';
import { UserDialog } from './user-dialog.tsx';
import { UserTable } from './user-table.tsx';
import './users.css';

export function UsersScreen(): ReactNode {
  const [{ tab }, setView] = useViewState<{ tab: 'users' | 'roles' }>('users', { tab: 'users' });
  const [adding, setAdding] = useState(false);
  const embedded = useDesktop((state) => state.connection.kind === 'embedded');
  const users = useQuery(() => api.users.list(), []);
  const roles = useQuery(() => api.roles.list(), []);
  const close = (): void => setAdding(false);
  return (
    <Screen
      title="Users and roles"
      actions={
        <Button
          icon={Plus}
          variant="primary"
          needs="roles"
          disabled={embedded && tab === 'users' && 'The embedded database has no logins.'}
          onPress={() => setAdding(true)}
        >
          {tab === 'users' ? 'Add user' : 'New role'}
        </Button>
      }
    >
      {embedded && (
        <Banner flush title="This database is yours alone.">
          To work with others, move it to a PostgreSQL server with <code>belfry db copy</code>.
        </Banner>
      )}
      <Tabs
        fill
        label="Users and roles"
        tabs={[
          { id: 'users', title: 'Users', count: users.data?.length },
          { id: 'roles', title: 'Roles', count: roles.data?.length },
        ]}
        value={tab}
        onChange={(chosen) => setView({ tab: chosen })}
      >
        {tab === 'users' ? <UserTable query={users} roles={roles.data ?? []} /> : <RoleTable query={roles} />}
      </Tabs>
      {adding &&
        (tab === 'users' ? (
          <UserDialog roles={roles.data ?? []} onClose={close} />
        ) : (
          <RoleDialog onClose={close} />
        ))}
    </Screen>
  );
}
