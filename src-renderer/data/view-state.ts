import { useCallback, useMemo, useRef } from 'react';
import { create } from 'zustand';
import { desktop } from './api.ts';

/** What hibernation restores: plain JSON by name. Forms keep their values elsewhere. */
export const useViews = create<Record<string, object>>(() => ({}));

/** Changes a screen's view from outside it, as when a link opens it with a filter. */
export function setView<View extends object>(name: string, change: Partial<View>): void {
  useViews.setState((views) => ({ [name]: { ...views[name], ...change } }));
}

/** A screen's filters, tab and selection. They outlast leaving the screen, and a restart. */
export function useViewState<View extends object>(
  name: string,
  initial: View,
): [view: View, change: (change: Partial<View>) => void] {
  const defaults = useRef(initial).current;
  const kept = useViews((views) => views[name]);
  const view = useMemo(() => ({ ...defaults, ...kept }), [defaults, kept]);
  return [view, useCallback((change) => setView(name, change), [name])];
}

/** Takes up the view that was last saved for the open database. */
export async function restoreViews(): Promise<void> {
  useViews.setState(JSON.parse((await desktop.loadView()) ?? '{}'), true);
}

export function keepSavingViews(): void {
  useViews.subscribe((views) => void desktop.saveView({ view: JSON.stringify(views) }));
}
