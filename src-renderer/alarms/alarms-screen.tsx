import { BellOff, CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../data/api.ts';
import { useMay } from '../data/session.ts';
import { usePagedQuery } from '../data/use-paged-query.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewState } from '../data/view-state.ts';
import { navigate } from '../navigation/navigation.ts';
import { Banner } from '../parts/banner.tsx';
import { Button } from '../parts/button.tsx';
import { Screen, Split } from '../parts/screen.tsx';
import { Empty } from '../parts/states.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { Relative } from '../parts/time.tsx';
import { acknowledge } from './acknowledge.ts';
import { AlarmDetails, type AlarmRow, AlarmStatus } from './alarm-details.tsx';
import { AlarmTitle } from './alarm-title.tsx';
import { Deliveries } from './deliveries.tsx';

const TABS = [
  { id: 'unresolved', title: 'Unresolved' },
  { id: 'resolved', title: 'Resolved' },
  { id: 'deliveries', title: 'Deliveries' },
] as const;

const COLUMNS: Column<AlarmRow>[] = [
  { title: 'State', width: 136, cell: (alarm) => <AlarmStatus alarm={alarm} /> },
  {
    title: 'What',
    width: '3fr',
    cell: ({ title, task }) => <AlarmTitle {...{ title, task }} />,
  },
  {
    title: 'Cause',
    width: '3fr',
    hideBelow: 760,
    cell: ({ message }) => <span className="muted truncate">{message}</span>,
  },
  {
    title: 'Times',
    width: 64,
    align: 'end',
    hideBelow: 520,
    cell: ({ count }) => count.toLocaleString('en'),
  },
  { title: 'Latest', width: 84, align: 'end', cell: ({ lastAt }) => <Relative at={lastAt} /> },
];

interface View {
  tab: (typeof TABS)[number]['id'];
  selected: number[];
}

export function AlarmsScreen(): ReactNode {
  const [view, setView] = useViewState<View>('alarms', { tab: 'unresolved', selected: [] });
  const maySet = useMay('settings', null);
  const tab = view.tab === 'deliveries' && !maySet ? 'unresolved' : view.tab;
  const state = tab === 'resolved' ? tab : 'unresolved';
  const query = usePagedQuery((after?: number) => api.alarms.list({ state, after }), [state]);
  const chosen = query.rows.filter(({ id }) => view.selected.includes(id));
  const open = (chosen.length > 1 ? chosen : query.rows).filter((alarm) => alarm.state === 'open');
  const [shown] = chosen.length === 1 ? chosen : [];

  return (
    <Screen
      title="Alarms"
      actions={
        tab === 'unresolved' && (
          <Button
            icon={CheckCheck}
            needs="run"
            disabled={open.length === 0}
            onPress={() => acknowledge(chosen.length > 1 ? open.map(({ id }) => id) : 'all')}
          >
            {chosen.length > 1 ? `Acknowledge ${open.length}` : 'Acknowledge all'}
          </Button>
        )
      }
    >
      {maySet && <DeliveryTrouble />}
      <Tabs
        fill
        label="Alarms"
        tabs={TABS.filter(({ id }) => maySet || id !== 'deliveries')}
        value={tab}
        onChange={(next) => setView({ tab: next, selected: [] })}
      >
        {tab === 'deliveries' ? (
          <Deliveries />
        ) : (
          <Split>
            <Table
              key={state}
              label="Alarms"
              query={query}
              columns={COLUMNS}
              rows={query.rows}
              rowKey={({ id }) => id}
              selection={{ keys: view.selected, onChange: (selected) => setView({ selected }) }}
              empty={
                <Empty
                  icon={BellOff}
                  title={state === 'resolved' ? 'No alarm has been resolved' : 'Nothing needs you'}
                >
                  A run that fails, overruns or never starts raises an alarm here.
                </Empty>
              }
            />
            {shown && <AlarmDetails key={shown.id} alarm={shown} onClose={() => setView({ selected: [] })} />}
          </Split>
        )}
      </Tabs>
    </Screen>
  );
}

function DeliveryTrouble(): ReactNode {
  const settings = useQuery(() => api.settings.get(), []).data;
  const unsent = useQuery(() => api.deliveries.list({ unsent: true, limit: 20 }), []).data;
  const failing = unsent?.rows.find(({ error }) => error);
  const actions = (
    <Button size="small" onPress={() => navigate({ screen: 'settings', section: 'mail' })}>
      Mail server
    </Button>
  );
  if (failing) {
    return (
      <Banner flush tone="bad" title={`Notices to ${failing.recipient} are not leaving.`} actions={actions}>
        {failing.error}
      </Banner>
    );
  }
  if (!settings || settings.alertTo?.length) return null;
  return (
    <Banner flush title="Nobody is named to get alerts." actions={actions}>
      They show only here and as desktop notifications, as do the alarms of tasks that name no recipient.
    </Banner>
  );
}
