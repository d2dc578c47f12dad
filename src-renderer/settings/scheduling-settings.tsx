import { type ReactNode, useState } from 'react';
import { checkInput } from '../../src-main/model/parse.ts';
import {
  DEFAULT_HEARTBEAT,
  DEFAULT_OUTPUT_LIMIT_MB,
  type Settings,
  settingsSchema,
} from '../../src-main/model/settings/settings.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { Button } from '../parts/button.tsx';
import { TextField } from '../parts/fields.tsx';
import { Section } from '../parts/screen.tsx';
import { Loaded } from '../parts/states.tsx';
import { toast } from '../parts/toast.tsx';
import { Setting } from './setting.tsx';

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
type Key = (typeof FIELDS)[number]['key'];

export function SchedulingSettings(): ReactNode {
  return <Loaded query={useQuery(() => api.settings.get(), [])}>{(saved) => <Form saved={saved} />}</Loaded>;
}

/** An empty field goes back to its default. */
function settingFrom(key: Key, text: string): string | number | null {
  if (!text.trim()) return null;
  return key === 'outputLimitMb' && Number.isFinite(Number(text)) ? Number(text) : text;
}

function errorIn(key: Key, text: string | undefined): string | undefined {
  const checked = checkInput(settingsSchema, { [key]: settingFrom(key, text ?? '') ?? undefined });
  return checked.ok ? undefined : checked.problems[0]?.message;
}

function Form({ saved }: { saved: Settings }): ReactNode {
  const [typed, setTyped] = useState<Partial<Record<Key, string>>>({});
  const [tried, setTried] = useState(false);

  async function save(): Promise<void> {
    setTried(true);
    const changed = Object.entries(typed) as [Key, string][];
    if (changed.some(([key, text]) => errorIn(key, text))) return;
    await api.settings.save(Object.fromEntries(changed.map(([key, text]) => [key, settingFrom(key, text)])));
    setTyped({});
    setTried(false);
    toast('Saved.');
  }

  return (
    <Section title="Scheduling" description="These apply to every Doer and console on this database.">
      <div className="settings">
        {FIELDS.map(({ key, title, usual, hint }) => (
          <Setting key={key} title={title} hint={hint}>
            <TextField
              label={title}
              hideLabel
              width={200}
              placeholder={usual}
              value={typed[key] ?? `${saved[key] ?? ''}`}
              onChange={(text) => setTyped({ ...typed, [key]: text })}
              error={tried ? errorIn(key, typed[key]) : undefined}
            />
          </Setting>
        ))}
      </div>
      <div className="row">
        <Button
          variant="primary"
          needs="settings"
          group={null}
          disabled={Object.keys(typed).length === 0}
          onPress={save}
        >
          Save
        </Button>
      </div>
    </Section>
  );
}
