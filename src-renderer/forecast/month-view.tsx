import { CalendarOff, CornerDownRight, CornerUpRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../src-main/model/counted.ts';
import { type Day, formatDay, partsOf, WEEKDAY_NAMES } from '../../src-main/model/time/day.ts';
import type { ForecastDay } from '../../src-main/operations/schedules/forecast.ts';
import { api } from '../data/api.ts';
import { useQuery } from '../data/use-query.ts';
import { daysAround } from '../parts/month-days.ts';
import { Failed, Loading } from '../parts/states.tsx';

export interface Selection {
  task?: string;
  search?: string;
  timezone: string;
}

interface MonthProps {
  year: number;
  month: number;
  today: Day;
  selection: Selection;
  onOpen(day: Day): void;
}

/** The forecast changes only with tasks and holidays, and is too much work to repeat for every run that ends. */
export const FORECAST_QUERY = { live: false, everyMs: 10_000 };

const CHANGES: [count: 'movedHere' | 'movedAway' | 'skipped', words: string, icon: LucideIcon][] = [
  ['movedHere', 'moved here', CornerDownRight],
  ['movedAway', 'moved away', CornerUpRight],
  ['skipped', 'skipped', CalendarOff],
];

export function MonthView({ year, month, today, selection, onOpen }: MonthProps): ReactNode {
  const days = daysAround(year, month);
  const request = { ...selection, from: formatDay(days[0] ?? today), count: days.length };
  const query = useQuery(() => api.forecast.days(request), [request], FORECAST_QUERY);
  if (query.error) return <Failed error={query.error} retry={query.reload} />;
  const byDate = new Map(query.data?.map((day) => [day.date, day]));

  return (
    <div className="forecast-month" aria-busy={query.loading}>
      {WEEKDAY_NAMES.map((name) => (
        <span key={name} className="weekday muted small" aria-hidden>
          {name.slice(0, 3)}
        </span>
      ))}
      {days.map((day) => {
        const counts = byDate.get(formatDay(day));
        const isAside = day < today || partsOf(day).month !== month;
        return (
          <button
            key={day}
            type="button"
            className={`day ${isAside ? 'aside' : ''} ${counts?.isWeekend || counts?.holiday ? 'closed' : ''}`}
            aria-current={day === today ? 'date' : undefined}
            onClick={() => onOpen(day)}
          >
            <span className="visually-hidden">{formatDay(day)} </span>
            <span className="row">
              <span className="number numeric" aria-hidden>
                {partsOf(day).dayOfMonth}
              </span>
              <span className="holiday truncate small" title={counts?.holiday}>
                {counts?.holiday}
              </span>
            </span>
            {counts && <Counts {...counts} />}
          </button>
        );
      })}
      {query.loading && <Loading label="Going through every schedule" />}
    </div>
  );
}

function Counts(counts: ForecastDay): ReactNode {
  const { runs } = counts;
  return (
    <>
      {runs > 0 && <span className="runs numeric">{`${counted(runs, 'run')} `}</span>}
      {CHANGES.filter(([key]) => counts[key] > 0).map(([key, words, Icon]) => (
        <span key={key} className={`change small ${key}`}>
          <Icon aria-hidden />
          <span className="truncate">{`${counts[key].toLocaleString('en-US')} ${words} `}</span>
        </span>
      ))}
    </>
  );
}
