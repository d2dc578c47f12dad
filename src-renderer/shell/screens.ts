import type { ComponentType } from 'react';
import { SettingsScreen } from '../settings/settings-screen.tsx';
import type { Routes, ScreenName } from './navigation.ts';

/** The component of each screen. It gets its route's values as props. */
export const screens: { [Name in ScreenName]?: ComponentType<Routes[Name]> } = {
  settings: SettingsScreen,
};
