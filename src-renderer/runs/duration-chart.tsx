import type { ReactNode } from 'react';
import { Button, Toolbar } from 'react-aria-components';
import type { Run } from '../../src-main/model/runs/run.ts';
import { formatInstant } from '../../src-main/model/time/time.ts';
import { useZone } from '../data/desktop-state.ts';
import { navigate } from '../navigation/navigation.ts';
import { RUN_LOOKS } from '../parts/badges.tsx';
import { roughDuration } from '../parts/time.tsx';
import { Tooltip } from '../parts/tooltip.tsx';
import './charts.css';

const MOST_BARS = 60;

/** How long a task's latest runs took, oldest on the left. `runs` come newest first. */
export function DurationChart({ runs }: { runs: Run[] }): ReactNode {
  const zone = useZone();
  const timed = runs
    .flatMap((run) =>
      run.startedAt && run.endedAt ? [{ run, ms: Date.parse(run.endedAt) - Date.parse(run.startedAt) }] : [],
    )
    .slice(0, MOST_BARS)
    .reverse();
  const lengths = timed.map(({ ms }) => ms).sort((a, b) => a - b);
  const [median, longest] = [lengths[lengths.length >> 1], lengths.at(-1)];
  if (median === undefined || longest === undefined) return null;
  return (
    <figure className="stack tight">
      <figcaption className="row small">
        <span className="strong grow">Durations</span>
        <span className="muted">
          median {roughDuration(median)}, longest {roughDuration(longest)}
        </span>
      </figcaption>
      <Toolbar className="chart durations" aria-label="Durations">
        {timed.map(({ run, ms }, index) => {
          const { label, tone } = RUN_LOOKS[run.status];
          const planned = formatInstant(Date.parse(run.plannedAt), zone);
          const words = `${planned}: ${label}, ${roughDuration(ms)}`;
          return (
            <Tooltip key={run.id} text={words}>
              <Button
                className="bar"
                aria-label={words}
                data-tick={index === 0 ? `since ${planned}` : undefined}
                onPress={() => navigate({ screen: 'run', id: run.id })}
              >
                <span
                  className={`tone-${tone}`}
                  style={{ height: `${(100 * ms) / Math.max(1, longest)}%` }}
                />
              </Button>
            </Tooltip>
          );
        })}
      </Toolbar>
    </figure>
  );
}
