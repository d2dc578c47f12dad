import type { ComponentType } from 'react';
import { ConsoleSettings } from './console-settings.tsx';
import { SchedulingSettings } from './scheduling-settings.tsx';

/** The tabs of the Settings screen. Each draws `Section`s, and saves its own values. */
export const sections: { id: string; title: string; Content: ComponentType }[] = [
  { id: 'console', title: 'This console', Content: ConsoleSettings },
  { id: 'scheduling', title: 'Scheduling', Content: SchedulingSettings },
];
