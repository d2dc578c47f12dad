import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { DesktopEvents, Pulse } from '../../src-preload/bridge.ts';
import { desktop } from './api.ts';

interface PulseState {
  pulse?: Pulse;
  /** Why the database is not answering. While this is set, everything shown is stale. */
  cutOff?: string;
  /** With `cutOff`: the database is there, and says no. */
  isRefused?: boolean;
  /** With `cutOff`: the login is refused, or holds no role. Nothing that it saw is shown any longer. */
  shutOut?: 'login' | 'role';
  /** Goes up whenever what is on screen should be read again. */
  generation: number;
  /** Goes up when the person asks for a refresh, which also reads what is too costly to keep live. */
  askedFor: number;
  /** How far the database's clock is ahead of this machine's. */
  clockOffsetMs: number;
}

export const usePulse = create<PulseState>(() => ({ generation: 0, askedFor: 0, clockOffsetMs: 0 }));

export function takePulse(event: DesktopEvents['pulse']): void {
  usePulse.setState((before) => {
    if ('cutOff' in event) {
      const { cutOff, isRefused } = event;
      // An outage does not let a login back in.
      const shutOut = event.shutOut ?? before.shutOut;
      return { cutOff, isRefused, shutOut, pulse: shutOut ? undefined : before.pulse };
    }
    const { pulse } = event;
    const changed = before.cutOff !== undefined || !sameButForTime(before.pulse, pulse);
    return {
      pulse,
      cutOff: undefined,
      shutOut: undefined,
      generation: before.generation + Number(changed),
      clockOffsetMs: Date.parse(pulse.now) - Date.now(),
    };
  });
}

function sameButForTime(before: Pulse | undefined, after: Pulse): boolean {
  return JSON.stringify({ ...before, now: '' }) === JSON.stringify({ ...after, now: '' });
}

/** Reads what is live on screen again. */
export function refresh(): void {
  usePulse.setState(({ generation }) => ({ generation: generation + 1 }));
  void desktop.refresh();
}

/** The Refresh button. */
export function refreshAll(): void {
  usePulse.setState(({ askedFor }) => ({ askedFor: askedFor + 1 }));
  refresh();
}

/** The database's time, in epoch milliseconds. */
export function databaseNow(): number {
  return Date.now() + usePulse.getState().clockOffsetMs;
}

/** The database's time, drawn again every `everyMs`. */
export function useNow(everyMs = 1000): number {
  const [now, setNow] = useState(databaseNow);
  useEffect(() => {
    const timer = setInterval(() => setNow(databaseNow()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}
