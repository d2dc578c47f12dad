import { Ban, History, Hourglass, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import { api } from '../data/api.ts';
import { useDesktop } from '../data/desktop-state.ts';
import { useQuery } from '../data/use-query.ts';
import { navigate } from '../navigation/navigation.ts';
import { Badge } from '../parts/badges.tsx';
import { confirm } from '../parts/confirm.tsx';
import { Menu } from '../parts/menu.tsx';
import { Screen } from '../parts/screen.tsx';
import { Empty, ProgressBar } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Relative, roughDuration, Time } from '../parts/time.tsx';
import { type Doer, DoerStatus, isAtWork } from './doer-status.tsx';

const NOTABLE_SKEW_MS = 2000;

async function stop({ id, name, running }: Doer, force: boolean): Promise<void> {
  const jobs = `its ${counted(running, 'running job')}`;
  const question = force
    ? {
        title: `Stop ${name} at once?`,
        body: running > 0 ? `It kills ${jobs}, and exits.` : 'It has no running job, and exits.',
        action: 'Kill and stop',
        danger: true,
      }
    : {
        title: `Drain ${name}?`,
        body: `It takes nothing new, and exits${running > 0 ? ` after ${jobs}` : ''}. It must be started again on its own machine.`,
        action: 'Drain',
      };
  if (await confirm(question)) await api.doers.drain({ id, force });
}

const showRuns = ({ name }: Doer): void => navigate({ screen: 'runs', doer: name });

function Name({ doer }: { doer: Doer }): ReactNode {
  const ownId = useDesktop((state) => state.doer.id);
  const about = [doer.host, doer.os, ...doer.labels, `process ${doer.pid}`].join(' · ');
  return (
    <div className="grow">
      <div className="row">
        <span className="truncate strong" title={doer.name}>
          {doer.name}
        </span>
        {doer.id === ownId && isAtWork(doer) && <Badge>This console</Badge>}
        {!doer.hasKey && isAtWork(doer) && <Badge tone="warn">No key to secrets</Badge>}
      </div>
      <div className="truncate muted small" title={about}>
        {about}
      </div>
    </div>
  );
}

function Skew({ skewMs }: Doer): ReactNode {
  const size = Math.abs(skewMs);
  return (
    <span
      className={`numeric ${size >= NOTABLE_SKEW_MS ? 'tone-warn toned' : 'muted'}`}
      title="Its own clock, against the database's. Tasks start by the database's clock, so they are still on time."
    >
      {size < 0.5 ? '' : skewMs < 0 ? '−' : '+'}
      {roughDuration(size)}
    </span>
  );
}

function Slots(doer: Doer): ReactNode {
  if (!isAtWork(doer)) return <span className="muted">–</span>;
  return (
    <div className="grow stack tight">
      <span className="numeric">
        {doer.running} <span className="muted">of {doer.slots}</span>
      </span>
      <ProgressBar label="Slots in use" done={doer.running} total={doer.slots} />
    </div>
  );
}

function Actions(doer: Doer): ReactNode {
  const gone = !isAtWork(doer);
  return (
    <Menu
      label={`Actions on ${doer.name}`}
      items={[
        { label: 'Its runs', icon: History, onAction: () => showRuns(doer) },
        {
          label: 'Drain',
          icon: Hourglass,
          needs: 'suspend',
          group: null,
          separated: true,
          disabled: doer.status !== 'alive',
          onAction: () => stop(doer, false),
        },
        {
          label: 'Stop at once',
          icon: Ban,
          needs: 'kill',
          group: null,
          danger: true,
          disabled: gone,
          onAction: () => stop(doer, true),
        },
      ]}
    />
  );
}

const COLUMNS: Column<Doer>[] = [
  { title: 'Status', width: 100, cell: (doer) => <DoerStatus doer={doer} /> },
  { title: 'Doer and host', cell: (doer) => <Name doer={doer} /> },
  { title: 'Slots in use', width: 112, cell: Slots },
  { title: 'Version', width: 72, cell: (doer) => doer.version },
  { title: 'Started', width: 156, hideBelow: 1100, cell: (doer) => <Time at={doer.startedAt} /> },
  { title: 'Clock skew', width: 88, align: 'end', cell: Skew },
  { title: 'Last heard', width: 92, align: 'end', cell: (doer) => <Relative at={doer.lastSeen} /> },
  { title: 'Actions', hideTitle: true, width: 40, cell: Actions },
];

export function DoersScreen(): ReactNode {
  // A heartbeat moves "last heard" without counting as a change.
  const query = useQuery(() => api.doers.list(), [], { everyMs: 2000 });
  const doers = query.data ?? [];
  return (
    <Screen
      title="Doers"
      detail={query.data && `${doers.filter(({ status }) => status === 'alive').length} alive`}
    >
      <Table
        label="Doers"
        query={query}
        columns={COLUMNS}
        rows={doers.toSorted((one, other) => Number(isAtWork(other)) - Number(isAtWork(one)))}
        rowKey={(doer) => doer.id}
        rowHeight={52}
        onOpen={showRuns}
        empty={
          <Empty icon={Server} title="No Doer has joined this database">
            A Doer is what runs the jobs. Start one on any machine with <code>belfry doer</code>, or switch
            this console to Doer in the bar below.
          </Empty>
        }
      />
    </Screen>
  );
}
