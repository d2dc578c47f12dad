import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { WEEKDAY_NAMES, weekdayIndex } from '../../src-main/model/time/day.ts';
import { formatInstant } from '../../src-main/model/time/time.ts';
import { zoneNamed } from '../../src-main/model/time/zone.ts';
import { useZone } from '../data/desktop-state.ts';
import './planned-times.css';

interface Planned {
  at: string;
  reason?: string;
}

interface PlannedTimesProps {
  times: Planned[];
  /** Those that a holiday takes out. */
  skipped?: Planned[];
  /** The task's own. */
  zone: string | undefined;
}

/** Times to come, with their weekdays, and the reason for each that was moved or skipped. */
export function PlannedTimes({ times, skipped = [], zone: taskZone }: PlannedTimesProps): ReactNode {
  const shownZone = useZone();
  const zone = taskZone ?? shownZone;
  const inOrder = [...times, ...skipped].sort((one, other) => one.at.localeCompare(other.at));
  return (
    <>
      <ol className="planned-times">
        {inOrder.map((time) => {
          const ms = Date.parse(time.at);
          return (
            <li key={time.at} className={skipped.includes(time) ? 'skipped' : undefined}>
              <span className="muted">
                {WEEKDAY_NAMES[weekdayIndex(zoneNamed(zone).dayAt(ms))]?.slice(0, 3)}{' '}
              </span>
              <time
                className="numeric"
                dateTime={time.at}
                title={`${formatInstant(ms, shownZone)} ${shownZone}`}
              >
                {formatInstant(ms, zone)}
              </time>
              {time.reason && (
                <span className="reason small toned tone-warn">
                  <CornerDownRight aria-hidden />
                  {time.reason}
                </span>
              )}
            </li>
          );
        })}
      </ol>
      {zone !== shownZone && <p className="small muted">Times are in {zone}.</p>}
    </>
  );
}
