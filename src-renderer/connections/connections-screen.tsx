import { KeyRound, Pencil, PlugZap, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BelfryError } from '../../src-main/model/errors.ts';
import { api, desktop, type Result } from '../data/api.ts';
import { useDesktop } from '../data/desktop-state.ts';
import { useSession } from '../data/session.ts';
import { useQuery } from '../data/use-query.ts';
import { Badge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { confirm } from '../parts/confirm.tsx';
import { Menu } from '../parts/menu.tsx';
import { Screen } from '../parts/screen.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { toast } from '../parts/toast.tsx';
import { PasswordDialog } from '../users/password-dialog.tsx';
import { connectTo, LoginDialog } from './connect-to.tsx';
import { maySwitchTo } from './open-database.ts';
import { ProfileDialog } from './profile-dialog.tsx';

type Profile = Result<typeof api.profiles.list>[number];
type Open = { dialog: 'edit'; profile?: Profile } | { dialog: 'login' | 'password'; name: string };

const isEmbedded = ({ url }: Profile): boolean => url === 'embedded';

async function remove({ name }: Profile): Promise<void> {
  const body = 'This machine forgets the connection and its password. The database is left alone.';
  if (!(await confirm({ title: `Delete ${name}?`, body, action: 'Delete', danger: true }))) return;
  await api.profiles.delete({ name });
  await desktop.forgetPassword({ profile: name });
}

async function test({ name }: Profile): Promise<void> {
  toast(`${(await desktop.testConnection({ profile: name })).label} is ready to use.`);
}

export function ConnectionsScreen(): ReactNode {
  const { connection, demo, home, canSavePassword } = useDesktop();
  const login = useSession((state) => state.session?.login);
  const query = useQuery(() => api.profiles.list(), [connection.label]);
  const [open, setOpen] = useState<Open>();
  const onClose = (): void => {
    setOpen(undefined);
    query.reload();
  };
  const isOpen = (profile: Profile): boolean =>
    connection.status === 'open' &&
    !demo &&
    (isEmbedded(profile)
      ? connection.kind === 'embedded'
      : connection.profile === profile.name && connection.url === profile.url);

  async function connect({ name }: Profile): Promise<void> {
    if (!(await maySwitchTo(name))) return;
    try {
      await connectTo(name);
    } catch (error) {
      if (!(error instanceof BelfryError && error.kind === 'forbidden' && /password\.$/.test(error.message)))
        throw error;
      setOpen({ dialog: 'login', name });
    }
  }

  const columns: Column<Profile>[] = [
    {
      title: 'Connection',
      cell: (profile) => (
        <div className="grow">
          <div className="row">
            <span className="truncate strong">
              {isEmbedded(profile) ? 'Embedded database' : profile.name}
            </span>
            {isOpen(profile) && <Badge tone="good">Connected</Badge>}
            {profile.chosen && <Badge>Opens at start</Badge>}
          </div>
          <div className="truncate muted small">
            {isEmbedded(profile) ? `On this machine, in ${home}` : profile.url}
          </div>
        </div>
      ),
    },
    {
      title: 'Connect',
      hideTitle: true,
      width: 96,
      align: 'end',
      cell: (profile) =>
        !isOpen(profile) && (
          <Button size="small" onPress={() => connect(profile)}>
            Connect
          </Button>
        ),
    },
    {
      title: 'Actions',
      hideTitle: true,
      width: 40,
      cell: (profile) =>
        !isEmbedded(profile) && (
          <Menu
            label={`Actions on ${profile.name}`}
            items={[
              { label: 'Test', icon: PlugZap, onAction: () => test(profile) },
              { label: 'Change', icon: Pencil, onAction: () => setOpen({ dialog: 'edit', profile }) },
              isOpen(profile) &&
                login !== undefined && {
                  label: 'Change my password',
                  icon: KeyRound,
                  onAction: () => setOpen({ dialog: 'password', name: login }),
                },
              canSavePassword && {
                label: 'Forget the saved password',
                icon: KeyRound,
                onAction: () => desktop.forgetPassword({ profile: profile.name }),
              },
              {
                label: 'Delete',
                icon: Trash2,
                danger: true,
                separated: true,
                disabled: profile.chosen && 'Connect to another first.',
                onAction: () => remove(profile).then(query.reload),
              },
            ]}
          />
        ),
    },
  ];
  return (
    <Screen
      title="Connections"
      actions={
        <Button icon={Plus} variant="primary" onPress={() => setOpen({ dialog: 'edit' })}>
          New connection
        </Button>
      }
    >
      <Table
        label="Connections"
        {...{ query, columns }}
        rows={query.data ?? []}
        rowKey={(profile) => profile.name}
        rowHeight={52}
      />
      {open?.dialog === 'edit' && <ProfileDialog profile={open.profile} onClose={onClose} />}
      {open?.dialog === 'login' && <LoginDialog profile={open.name} onClose={onClose} />}
      {open?.dialog === 'password' && <PasswordDialog login={open.name} onClose={onClose} />}
    </Screen>
  );
}
