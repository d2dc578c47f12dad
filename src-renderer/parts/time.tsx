import type { ReactNode } from 'react';
import { formatDuration } from '../../src-main/model/time/duration.ts';
import { formatInstant } from '../../src-main/model/time/time.ts';
import { useZone } from '../data/desktop-state.ts';
import { useNow } from '../data/pulse.ts';

type Instant = string | number;

const msOf = (at: Instant): number => (typeof at === 'number' ? at : Date.parse(at));

/** In the shown zone, which the status bar names. In any other `zone`, the time names it itself. */
export function Time({ at, zone }: { at: Instant | null | undefined; zone?: string }): ReactNode {
  const shownZone = useZone();
  if (at === null || at === undefined) return <span className="muted">–</span>;
  const text = formatInstant(msOf(at), zone ?? shownZone);
  return (
    <time className="numeric" dateTime={new Date(at).toISOString()} title={`${text} ${zone ?? shownZone}`}>
      {text}
      {zone && zone !== shownZone && <span className="muted"> {zone}</span>}
    </time>
  );
}

/** A length of time to its two largest units: `1h 30m`, `4.2s`, `85ms`. */
export function roughDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < 10_000) return `${Number((ms / 1000).toFixed(1))}s`;
  return (formatDuration(Math.round(ms / 1000) * 1000).match(/\d+\D+/g) ?? []).slice(0, 2).join(' ');
}

function wholeSeconds(ms: number): string {
  return ms < 1000 ? '0s' : roughDuration(Math.floor(ms / 1000) * 1000);
}

/** `in 5m` or `2h ago`, kept current. */
export function Relative({ at, title }: { at: Instant; title?: string }): ReactNode {
  const ahead = msOf(at) - useNow();
  const zone = useZone();
  const [length] = wholeSeconds(Math.abs(ahead)).split(' ');
  return (
    <span className="numeric" title={title ?? `${formatInstant(msOf(at), zone)} ${zone}`}>
      {length === '0s' ? 'now' : ahead > 0 ? `in ${length}` : `${length} ago`}
    </span>
  );
}

/** How long something took. With no `until`, it counts on. */
export function Elapsed({
  from,
  until,
}: {
  from: Instant | null | undefined;
  until?: Instant | null;
}): ReactNode {
  if (!from) return <span className="muted">–</span>;
  return (
    <span className="numeric">{until ? roughDuration(msOf(until) - msOf(from)) : <Since from={from} />}</span>
  );
}

function Since({ from }: { from: Instant }): ReactNode {
  return wholeSeconds(useNow() - msOf(from));
}
