import { type ReactNode, useState } from 'react';
import { localZone, timezoneSchema } from '../../src-main/model/time/time.ts';
import type { Preferences } from '../../src-preload/bridge.ts';
import { desktop } from '../data/api.ts';
import { useDesktop, useZone } from '../data/desktop-state.ts';
import { attempt } from '../parts/attempt.ts';
import { ComboField, Segments } from '../parts/choices.tsx';
import { Switch } from '../parts/fields.tsx';
import { Facts, Section } from '../parts/screen.tsx';
import { Setting } from './setting.tsx';

function prefer(change: Partial<Preferences>): void {
  void attempt(() => desktop.setPreferences(change));
}

export function ConsoleSettings(): ReactNode {
  const { preferences, mode, version, home } = useDesktop();
  return (
    <>
      <Section title="Appearance" description="These apply to this machine only, and at once.">
        <div className="settings">
          <Setting title="Theme">
            <Segments
              label="Theme"
              options={[
                { value: 'system', label: 'System' },
                { value: 'light', label: 'Light' },
                { value: 'dark', label: 'Dark' },
              ]}
              value={preferences.theme}
              onChange={(theme) => prefer({ theme })}
            />
          </Setting>
          <Setting
            title="Shown time zone"
            hint={`Times are shown in ${useZone()}. Each task keeps its own zone.`}
          >
            <ZoneField saved={preferences.zone} />
          </Setting>
        </div>
      </Section>
      <Section title="Running">
        <div className="settings">
          <Setting title="Mode" hint="A Doer runs jobs on this machine. A Talker only watches and manages.">
            <Segments
              label="Mode"
              options={[
                { value: 'doer', label: 'Doer' },
                { value: 'talker', label: 'Talker' },
              ]}
              value={mode}
              onChange={(chosen) => attempt(() => desktop.setMode({ mode: chosen }))}
            />
          </Setting>
          <Setting title="Start at login" hint="A Doer starts in the tray.">
            <Switch
              label="Start at login"
              hideLabel
              value={preferences.startAtLogin}
              onChange={(startAtLogin) => prefer({ startAtLogin })}
            />
          </Setting>
          <Setting title="Desktop notifications" hint="For each new alarm.">
            <Switch
              label="Desktop notifications"
              hideLabel
              value={preferences.notifications}
              onChange={(notifications) => prefer({ notifications })}
            />
          </Setting>
        </div>
      </Section>
      <Section title="About">
        <Facts facts={{ Version: version, 'Local files': home }} />
      </Section>
    </>
  );
}

function ZoneField({ saved }: { saved: string }): ReactNode {
  const [typed, setTyped] = useState(saved);
  const [zones] = useState(() => ['UTC', ...Intl.supportedValuesOf('timeZone')]);
  const unknown = typed !== saved && !zones.some((zone) => zone.toLowerCase().includes(typed.toLowerCase()));

  function type(text: string): void {
    setTyped(text);
    const zone = text === '' ? '' : timezoneSchema.safeParse(text).data;
    if (zone !== undefined) prefer({ zone });
  }

  return (
    <ComboField
      label="Shown time zone"
      hideLabel
      width={240}
      placeholder={`This machine's (${localZone()})`}
      options={zones}
      value={typed}
      onChange={type}
      error={unknown ? timezoneSchema.safeParse(typed).error?.issues[0]?.message : undefined}
    />
  );
}
