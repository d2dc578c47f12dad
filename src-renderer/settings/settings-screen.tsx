import { type ReactNode, useLayoutEffect } from 'react';
import { useViewState } from '../data/view-state.ts';
import { mayDropForm, type Routes } from '../navigation/navigation.ts';
import { Body, Screen } from '../parts/screen.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { sections } from './sections.ts';
import './settings.css';

export function SettingsScreen({ section }: Routes['settings']): ReactNode {
  const [view, setView] = useViewState('settings', { section: 'console' });
  useLayoutEffect(() => void (section && setView({ section })), [section, setView]);
  const shown = sections.find(({ id }) => id === view.section) ?? sections[0];
  return (
    <Screen title="Settings">
      {shown && (
        <Tabs
          fill
          label="Settings"
          tabs={sections}
          value={shown.id}
          onChange={async (id) => id !== shown.id && (await mayDropForm()) && setView({ section: id })}
        >
          <Body narrow>
            <shown.Content />
          </Body>
        </Tabs>
      )}
    </Screen>
  );
}
