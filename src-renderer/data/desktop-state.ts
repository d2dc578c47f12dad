import { create } from 'zustand';
import { localZone } from '../../src-main/model/time/time.ts';
import type { DesktopState } from '../../src-preload/bridge.ts';

/** The connection, the mode and the preferences. It is filled before anything is drawn. */
export const useDesktop = create<DesktopState>(() => ({}) as DesktopState);

const machineZone = localZone();

/** The zone in which times are shown. */
export function useZone(): string {
  return useDesktop((state) => state.preferences.zone || machineZone);
}
