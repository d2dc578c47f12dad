import { KeyRound, Pencil, Plus, SearchX, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeSecretUse, SECRET_STATUS_WORDS } from '../../src-main/model/secrets/secret-words.ts';
import { api } from '../data/api.ts';
import { useMissingRight } from '../data/session.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewState } from '../data/view-state.ts';
import { Badge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { confirm } from '../parts/confirm.tsx';
import { SearchField } from '../parts/fields.tsx';
import { Menu } from '../parts/menu.tsx';
import { Screen, Toolbar } from '../parts/screen.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Time } from '../parts/time.tsx';
import { KeyBanner } from './key-banner.tsx';
import { type Secret, SecretDialog } from './secret-dialog.tsx';

async function remove({ name }: Secret): Promise<void> {
  const body = 'Nothing names it. Its value cannot be brought back.';
  if (await confirm({ title: `Delete the secret ${name}?`, body, action: 'Delete', danger: true })) {
    await api.secrets.delete({ name });
  }
}

function Name({ name, status }: Secret): ReactNode {
  return (
    <div className="row grow">
      <span className="truncate strong" title={name}>
        {name}
      </span>
      {status !== 'set' && <Badge tone="warn">{SECRET_STATUS_WORDS[status]}</Badge>}
    </div>
  );
}

function scopeOf({ group, status }: Secret): string {
  if (status === 'missing') return '';
  return group === null ? 'All groups' : group || 'Tasks without a group';
}

export function SecretsScreen(): ReactNode {
  const [{ search }, setView] = useViewState('secrets', { search: '' });
  const [open, setOpen] = useState<{ secret?: Secret }>();
  const missingRight = useMissingRight();
  const query = useQuery(() => api.secrets.list(), []);
  const all = query.data ?? [];
  const rows = all.filter(({ name, group }) =>
    `${name} ${group ?? ''}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const unseen = missingRight({ needs: 'secrets' }) && missingRight({ needs: 'use-secrets' });

  const columns: Column<Secret>[] = [
    { title: 'Name', width: '3fr', cell: Name },
    { title: 'For', width: '2fr', cell: scopeOf },
    {
      title: 'Used by',
      width: '4fr',
      cell: (secret) => describeSecretUse(secret) || <span className="muted">Nothing</span>,
    },
    { title: 'Set', width: 156, cell: ({ setAt }) => <Time at={setAt} /> },
    { title: 'By', width: '2fr', hideBelow: 900, cell: ({ setBy }) => setBy },
    {
      title: 'Actions',
      hideTitle: true,
      width: 40,
      cell: (secret) => {
        const allowed = { needs: 'secrets', group: secret.group } as const;
        const disabled = describeSecretUse(secret) && 'A task or a setting names it.';
        return (
          <Menu
            label={`Actions on ${secret.name}`}
            items={[
              { label: 'Set its value', icon: Pencil, ...allowed, onAction: () => setOpen({ secret }) },
              {
                label: 'Delete',
                icon: Trash2,
                ...allowed,
                danger: true,
                disabled,
                onAction: () => remove(secret),
              },
            ]}
          />
        );
      },
    },
  ];
  const empty = unseen ? (
    <Empty icon={KeyRound} title="Your role does not allow this">
      {unseen}
    </Empty>
  ) : all.length > 0 ? (
    <Empty icon={SearchX} title="No secret matches" />
  ) : (
    <Empty icon={KeyRound} title="No secrets yet">
      A secret is a password or token that a job names instead of spelling it out. It is sealed on this
      machine, and only a Doer can read it.
    </Empty>
  );
  return (
    <Screen
      title="Secrets"
      actions={
        <Button icon={Plus} variant="primary" needs="secrets" onPress={() => setOpen({})}>
          New secret
        </Button>
      }
    >
      <KeyBanner />
      {all.length > 0 && (
        <Toolbar>
          <SearchField label="Search secrets" value={search} onChange={(text) => setView({ search: text })} />
        </Toolbar>
      )}
      <Table
        label="Secrets"
        {...{ query, columns, rows, empty }}
        rowKey={(secret) => secret.name}
        onOpen={(secret) => setOpen({ secret })}
      />
      {open && <SecretDialog secret={open.secret} taken={all} onClose={() => setOpen(undefined)} />}
    </Screen>
  );
}
