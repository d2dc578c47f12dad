import type { ReactNode } from 'react';
import { Button, Toolbar } from 'react-aria-components';
import { formatInstant } from '../../src-main/model/time/time.ts';
import { useZone } from '../data/desktop-state.ts';
import { Tooltip } from '../parts/tooltip.tsx';
import './charts.css';

export const HOUR_MS = 3_600_000;

/** From the bottom of a bar to its top. */
const LAYERS = [
  { name: 'failed', tone: 'bad', statuses: ['error', 'killed', 'lost'] },
  { name: 'missed', tone: 'warn', statuses: ['missed', 'expired'] },
  { name: 'done', tone: 'good', statuses: ['done'] },
  { name: 'skipped', tone: 'neutral', statuses: ['skipped'] },
  { name: 'planned', tone: 'info', statuses: ['planned'] },
];
const HOURS_PER_BAR = [1, 2, 3, 4, 6, 12, 24];
const MOST_BARS = 60;

export interface Period {
  since: number;
  until: number;
}

interface HourChartProps extends Period {
  counts: { hour: string; status: string; count: number }[];
  chosen?: Period;
  onChoose(period: Period): void;
  /** Draws a line at this instant. */
  now?: number;
}

/** Runs by the hour in which they were planned. A long period takes several hours to a bar. */
export function HourChart({ counts, since, until, chosen, onChoose, now }: HourChartProps): ReactNode {
  const zone = useZone();
  const hours = (until - since) / HOUR_MS;
  const barMs =
    HOUR_MS * (HOURS_PER_BAR.find((size) => hours / size <= MOST_BARS) ?? Math.ceil(hours / MOST_BARS));
  const bars = Array.from({ length: Math.ceil((until - since) / barMs) }, (_none, index) => {
    const period = { since: since + index * barMs, until: since + (index + 1) * barMs };
    const within = counts.filter(({ hour }) => Math.floor((Date.parse(hour) - since) / barMs) === index);
    const layers = LAYERS.map((layer) => ({
      ...layer,
      count: within.reduce(
        (sum, { status, count }) => sum + (layer.statuses.includes(status) ? count : 0),
        0,
      ),
    })).filter(({ count }) => count > 0);
    return { period, layers, total: layers.reduce((sum, { count }) => sum + count, 0) };
  });
  const tallest = Math.max(1, ...bars.map(({ total }) => total));
  const labelEvery = [3, 6, 12].find((step) => bars.length / step <= 8) ?? 12;

  return (
    <Toolbar
      className="chart"
      aria-label="Runs per hour"
      data-scale={tallest.toLocaleString('en', { notation: 'compact' })}
    >
      {bars.map(({ period, layers }, index) => {
        const start = formatInstant(period.since, zone);
        const words = layers.map(({ count, name }) => `${count.toLocaleString('en')} ${name}`).join(', ');
        const label = `From ${start}: ${words || 'no runs'}`;
        return (
          <Tooltip key={period.since} text={label}>
            <Button
              className="bar"
              aria-label={label}
              data-dimmed={(chosen && chosen.since !== period.since) || undefined}
              data-tick={
                index % labelEvery === 0 ? (hours > 48 ? start.slice(5, 10) : start.slice(11, 16)) : undefined
              }
              onPress={() => onChoose(period)}
            >
              {layers.map(({ name, tone, count }) => (
                <span
                  key={name}
                  className={`tone-${tone} ${name}`}
                  style={{ height: `${(100 * count) / tallest}%` }}
                />
              ))}
            </Button>
          </Tooltip>
        );
      })}
      {now !== undefined && (
        <span className="now-line" style={{ left: `${(100 * (now - since)) / (until - since)}%` }} />
      )}
    </Toolbar>
  );
}

export function Legend({ names }: { names: string[] }): ReactNode {
  return (
    <span className="row legend small muted">
      {names.map((name) => (
        <span key={name} className="row">
          <span className={`tone-${LAYERS.find((layer) => layer.name === name)?.tone} ${name}`} />
          {name}
        </span>
      ))}
    </span>
  );
}
