import { create } from 'zustand';
import { desktop } from '../data/api.ts';
import { refreshAll } from '../data/pulse.ts';
import { goBack, mayDropForm, navigate } from '../navigation/navigation.ts';
import { PLACES } from '../navigation/places.ts';

export const usePalette = create(() => ({ open: false }));

const COMMANDS: Record<string, () => void> = {
  palette: () => usePalette.setState({ open: true }),
  refresh: refreshAll,
  quit: async () => (await mayDropForm()) && desktop.leave({ how: 'drain' }),
  back: () => goBack(),
  'new-task': () => navigate({ screen: 'task' }),
  find: () => document.querySelector<HTMLElement>('main .search input')?.focus(),
};

/** Carries out a choice from the native menus: a command's name, a screen's, or `run:ID`. */
export function runCommand(command: string): void {
  const place = PLACES.flatMap(({ places }) => places).find(({ screen }) => screen === command);
  if (place) navigate({ screen: place.screen });
  else if (command.startsWith('run:')) navigate({ screen: 'run', id: Number(command.slice(4)) });
  else COMMANDS[command]?.();
}

/** The native menus show these keys, and leave them to the page. */
export function commandOfKey(event: KeyboardEvent): string | undefined {
  if (event.key === 'F5') return 'refresh';
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return undefined;
  const keys: Record<string, string> = {
    k: 'palette',
    r: 'refresh',
    n: 'new-task',
    f: 'find',
    '[': 'back',
    ',': 'settings',
    1: 'overview',
    2: 'tasks',
    3: 'runs',
    4: 'alarms',
    5: 'forecast',
  };
  return keys[event.key];
}
