import { CircleDashed, CircleDot, CircleHelp, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { api, Result } from '../data/api.ts';
import { Status } from '../parts/badges.tsx';

export type Doer = Result<typeof api.doers.list>[number];

const LOOKS = {
  alive: { label: 'Alive', tone: 'good', icon: CircleDot },
  draining: { label: 'Draining', tone: 'warn', icon: Hourglass },
  stopped: { label: 'Stopped', tone: 'neutral', icon: CircleDashed },
  lost: { label: 'Lost', tone: 'bad', icon: CircleHelp },
} as const;

export function DoerStatus({ doer, iconOnly }: { doer: Doer; iconOnly?: boolean }): ReactNode {
  return <Status {...LOOKS[doer.status]} iconOnly={iconOnly} />;
}

export function isAtWork({ status }: Doer): boolean {
  return status === 'alive' || status === 'draining';
}
