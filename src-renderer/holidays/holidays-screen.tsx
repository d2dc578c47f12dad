import { FolderPlus, ListChecks, Plus, Trash2, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import { MOST_HOLIDAY_FILE_BYTES } from '../../src-main/model/holidays/holiday-set.ts';
import { dateInZone } from '../../src-main/model/time/time.ts';
import type { SetView } from '../../src-main/operations/holidays/holidays.ts';
import type { OpenedFile } from '../../src-preload/bridge.ts';
import { api, desktop } from '../data/api.ts';
import { useZone } from '../data/desktop-state.ts';
import { useNow } from '../data/pulse.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewState } from '../data/view-state.ts';
import type { Routes } from '../navigation/navigation.ts';
import { Banner } from '../parts/banner.tsx';
import { Button } from '../parts/button.tsx';
import { Select } from '../parts/choices.tsx';
import { confirm, prompt } from '../parts/confirm.tsx';
import { Menu } from '../parts/menu.tsx';
import { Body, Screen, SidePanel, Split, Toolbar } from '../parts/screen.tsx';
import { Loaded } from '../parts/states.tsx';
import { Stepper } from '../parts/stepper.tsx';
import { MAY_CHANGE } from './change-set.tsx';
import { DayDialog } from './day-dialog.tsx';
import { GenerateDialog } from './generate-dialog.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { SetPanel } from './set-panel.tsx';
import { YearGrid } from './year-grid.tsx';
import './holidays.css';

const FILE_FILTERS = [{ name: 'iCalendar or CSV', extensions: ['ics', 'ical', 'csv', 'tsv', 'txt'] }];

type Opened = { generate: true } | { date: string } | { file: OpenedFile };

export function HolidaysScreen(route: Routes['holidays']): ReactNode {
  const [view, setView] = useViewState('holidays', { set: '' });
  const [linked, setLinked] = useState(route.set);
  const query = useQuery(() => api.holidays.sets(), []);
  const sets = query.data ?? [];
  const set = sets.find(({ name }) => name === (linked ?? view.set)) ?? sets[0];
  if (!set || query.error) {
    return (
      <Screen title="Holidays">
        <Loaded query={query}>{() => null}</Loaded>
      </Screen>
    );
  }
  const choose = (name: string): void => {
    setLinked(undefined);
    setView({ set: name });
  };
  return <SetScreen set={set} sets={sets} choose={choose} />;
}

function SetScreen({
  set,
  sets,
  choose,
}: {
  set: SetView;
  sets: SetView[];
  choose(name: string): void;
}): ReactNode {
  const today = dateInZone(useNow(60_000), useZone());
  const [year, setYear] = useState(Number(today.slice(0, 4)));
  const [opened, open] = useState<Opened>();
  const close = (): void => open(undefined);
  const yearQuery = useQuery(
    () => api.holidays.year({ set: set.name, year }),
    [set.name, year, set.version],
    { live: false },
  );
  const warnings = useQuery(() => api.holidays.warnings(), [sets.map(({ version }) => version), today], {
    live: false,
  });
  const days = yearQuery.data?.days ?? [];
  const count = days.filter(({ removed }) => !removed).length;

  async function pickFile(): Promise<void> {
    const [file] = await desktop.openFiles({
      title: 'Import holidays',
      filters: FILE_FILTERS,
      maxBytes: MOST_HOLIDAY_FILE_BYTES,
    });
    if (file) open({ file });
  }

  async function createSet(): Promise<void> {
    const body =
      'Each set has its own weekend and holidays. A task uses the default set unless it names others.';
    const name = await prompt({
      title: 'New holiday set',
      body,
      action: 'Create',
      ask: { label: 'Name', required: true },
    });
    if (!name) return;
    if (sets.some((other) => other.name === name)) throw new Error(`There is already a set named “${name}”.`);
    await api.holidays.save({ definition: { name }, expectedVersion: 0 });
    choose(name);
  }

  async function deleteSet(): Promise<void> {
    await api.holidays.delete({ set: set.name, dryRun: true });
    if (
      !(await confirm({
        title: `Delete “${set.name}”?`,
        body: 'No task uses it.',
        action: 'Delete',
        danger: true,
      }))
    )
      return;
    choose('');
    await api.holidays.delete({ set: set.name });
  }

  const actions = (
    <>
      <Button icon={Upload} {...MAY_CHANGE} onPress={pickFile}>
        Import
      </Button>
      <Button icon={Plus} variant="primary" {...MAY_CHANGE} onPress={() => open({ date: '' })}>
        Add holiday
      </Button>
      <Menu
        label="More"
        items={[
          { label: 'New holiday set', icon: FolderPlus, ...MAY_CHANGE, onAction: createSet },
          set.name !== '' && {
            label: 'Delete this set',
            icon: Trash2,
            danger: true,
            ...MAY_CHANGE,
            onAction: deleteSet,
          },
        ]}
      />
    </>
  );

  return (
    <Screen title="Holidays" actions={actions}>
      {warnings.data?.map(({ message }) => (
        <Banner key={message} tone="warn" flush>
          {message}
        </Banner>
      ))}
      <Toolbar>
        {sets.length > 1 && (
          <Select
            label="Holiday set"
            hideLabel
            width={200}
            options={sets.map(({ name }) => ({ value: name, label: name || 'Default set' }))}
            value={set.name}
            onChange={choose}
          />
        )}
        <Stepper unit="year" width={44} onStep={(by) => setYear(year + by)}>
          {year}
        </Stepper>
        <span className="muted grow truncate">
          {yearQuery.data && (count ? counted(count, 'holiday') : 'No holidays')}
        </span>
        <Button icon={ListChecks} onPress={() => open({ generate: true })}>
          Generate {year}
        </Button>
      </Toolbar>
      <Split>
        <Body>
          <Loaded query={yearQuery}>
            {({ notes }) => (
              <>
                {notes.map((note) => (
                  <Banner key={note} tone="warn">
                    {note}
                  </Banner>
                ))}
                <YearGrid {...{ set, year, days, today }} onPick={(date) => open({ date })} />
              </>
            )}
          </Loaded>
        </Body>
        <SidePanel label="What closes a day" width={310}>
          <SetPanel set={set} />
        </SidePanel>
      </Split>
      {opened && 'generate' in opened && <GenerateDialog {...{ set, year, days }} onClose={close} />}
      {opened && 'date' in opened && (
        <DayDialog
          set={set}
          date={opened.date}
          holiday={days.find(({ date }) => date === opened.date)}
          onClose={close}
        />
      )}
      {opened && 'file' in opened && <ImportDialog set={set} file={opened.file} onClose={close} />}
    </Screen>
  );
}
