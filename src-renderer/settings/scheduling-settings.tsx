import type { ReactNode } from 'react';
import { DEFAULT_HEARTBEAT, DEFAULT_OUTPUT_LIMIT_MB } from '../../src-main/model/settings/settings.ts';
import { useSlot } from '../editor/form.ts';
import { SPELLINGS } from '../editor/spellings.ts';
import { TypedInput } from '../editor/typed-input.tsx';
import { Section } from '../parts/screen.tsx';
import { Setting } from './setting.tsx';
import { SettingsForm } from './settings-form.tsx';

const FIELDS = [
  {
    key: 'heartbeat',
    title: 'Heartbeat',
    usual: DEFAULT_HEARTBEAT,
    hint: 'How often Doers check in and consoles look for changes. It never affects when a task starts.',
  },
  {
    key: 'lease',
    title: 'Lease',
    usual: '15s',
    hint: 'A Doer that is silent for this long is lost, and so are its runs.',
  },
  {
    key: 'waitForLost',
    title: 'Wait for a lost run',
    usual: '1h',
    hint: 'A lost run may still be running, so it holds up its task for this long, or until its time limit.',
  },
  {
    key: 'outputLimitMb',
    title: 'Output kept per run, in MB',
    usual: `${DEFAULT_OUTPUT_LIMIT_MB}`,
    hint: 'Past this, the head and the tail are kept.',
  },
] as const;

export function SchedulingSettings(): ReactNode {
  return (
    <SettingsForm isPublic>
      <Section title="Scheduling" description="These apply to every Doer and console on this database.">
        <div className="settings">
          {FIELDS.map((field) => (
            <SchedulingField key={field.key} field={field} />
          ))}
        </div>
      </Section>
    </SettingsForm>
  );
}

function SchedulingField({ field }: { field: (typeof FIELDS)[number] }): ReactNode {
  const { key, title, usual, hint } = field;
  const { value, set, error } = useSlot([key]);
  return (
    <Setting title={title} hint={hint}>
      <TypedInput
        label={title}
        hideLabel
        width={200}
        placeholder={usual}
        spelling={key === 'outputLimitMb' ? SPELLINGS.number : SPELLINGS.duration}
        onChange={set}
        {...{ value, error }}
      />
    </Setting>
  );
}
