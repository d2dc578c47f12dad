import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { DEFAULT_RETENTION } from '../../src-main/model/settings/retention.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { keyed } from '../editor/draft.ts';
import { either, field, row, type Spec, way } from '../editor/field-spec.ts';
import { useSlot } from '../editor/form.ts';
import { SpecForm } from '../editor/spec-form.tsx';
import { Button } from '../parts/button.tsx';
import { Menu } from '../parts/menu.tsx';
import { Section } from '../parts/screen.tsx';
import { SettingsForm } from './settings-form.tsx';

function retentionFields(usual?: typeof DEFAULT_RETENTION): Spec[] {
  const unless = (value: string | number = 'As above'): { placeholder: string } => ({
    placeholder: `${value}`,
  });
  return [
    field('duration', 'runs', 'Keep runs for', unless(usual?.runs)),
    field('duration', 'output', 'Keep output for', unless(usual?.output)),
    field('number', 'successes', 'Successes per task', unless(usual?.successes)),
  ];
}

const RETENTION = [
  row(
    ...retentionFields(DEFAULT_RETENTION),
    field('duration', 'log', 'Keep the log for', { placeholder: DEFAULT_RETENTION.log }),
  ),
];

const LOG: Spec[] = [
  field('flag', 'database', 'Write the log to the database', {
    usual: true,
    hint: 'For the Log screen and “belfry log”.',
  }),
  {
    type: 'each',
    key: 'agents',
    label: 'Other log agents',
    item: 'Agent',
    fields: [
      either(
        'Kind of agent',
        way(
          'A JSON-lines file',
          field('word', 'file', 'File', { mono: true, placeholder: '/var/log/belfry.jsonl' }),
        ),
        way(
          'A module',
          field('word', 'module', 'Module', { mono: true, placeholder: '/etc/belfry/agent.mjs' }),
        ),
      ),
      field('doer', 'runOn', 'Run on', { placeholder: 'Any Doer' }),
    ],
  },
];

export function RetentionSettings(): ReactNode {
  return (
    <SettingsForm>
      <Section
        title="Retention"
        description="A system task deletes what is older, each night. The audit trail is never deleted."
      >
        <SpecForm specs={RETENTION} within={['retention']} />
      </Section>
      <GroupRetention />
    </SettingsForm>
  );
}

function GroupRetention(): ReactNode {
  const { value, set } = useSlot(['retention', 'groups']);
  const chosen = keyed(value);
  const others =
    useQuery(() => api.tasks.groups(), []).data?.filter(({ name }) => !Object.hasOwn(chosen, name)) ?? [];
  const titleOf = (name: string): string => name || 'Tasks without a group';
  const remove = (name: string): void => {
    const rest = Object.entries(chosen).filter(([other]) => other !== name);
    set(rest.length > 0 ? Object.fromEntries(rest) : undefined);
  };
  return (
    <Section
      title="Groups that differ"
      description="A task can also have its own, in the editor."
      actions={
        <Menu
          label="Groups"
          items={others.map(({ name }) => ({
            label: titleOf(name),
            onAction: () => set({ ...chosen, [name]: {} }),
          }))}
        >
          <Button icon={Plus} size="small" disabled={others.length === 0}>
            Add group
          </Button>
        </Menu>
      }
    >
      {Object.keys(chosen).map((name) => (
        <fieldset key={name} className="stack tight" aria-label={titleOf(name)}>
          <div className="row">
            <span className="strong grow">{titleOf(name)}</span>
            <Button
              icon={X}
              size="small"
              variant="quiet"
              label={`Remove ${titleOf(name)}`}
              onPress={() => remove(name)}
            />
          </div>
          <SpecForm specs={[row(...retentionFields())]} within={['retention', 'groups', name]} />
        </fieldset>
      ))}
    </Section>
  );
}

export function LogSettings(): ReactNode {
  return (
    <SettingsForm>
      <Section
        title="Log agents"
        description="Each is given every entry. The audit trail is apart from these, and always on."
      >
        <SpecForm specs={LOG} within={['log']} />
      </Section>
    </SettingsForm>
  );
}
