import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { DEFAULT_WEEKEND } from '../../src-main/model/holidays/holiday-set.ts';
import {
  formatDay,
  MONTH_NAMES,
  parseDay,
  partsOf,
  WEEKDAY_NAMES,
  WEEKDAYS,
  weekdayIndex,
} from '../../src-main/model/time/day.ts';
import type { SetView, YearDay } from '../../src-main/operations/holidays/holidays.ts';
import { daysAround } from '../parts/month-days.ts';

interface YearProps {
  set: SetView;
  year: number;
  days: YearDay[];
  today: string;
  onPick(date: string): void;
}

const ARROW_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

/** Twelve small months. The year is one stop for the Tab key, and the arrow keys move within it. */
export function YearGrid({ set, year, days, today, onPick }: YearProps): ReactNode {
  const { weekend = DEFAULT_WEEKEND } = set.definition;
  const holidays = new Map(days.map((day) => [day.date, day]));
  const [focused, setFocused] = useState(today);
  const tabStop = focused.startsWith(`${year}-`) ? focused : `${year}-01-01`;

  function moveFocus(event: KeyboardEvent<HTMLElement>): void {
    const step = ARROW_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const target = `[data-date="${formatDay(parseDay(tabStop) + step)}"]`;
    event.currentTarget.closest('.holiday-year')?.querySelector<HTMLElement>(target)?.focus();
  }

  function dayButton(day: number): ReactNode {
    const date = formatDay(day);
    const holiday = holidays.get(date);
    const isWeekend = weekend.some((weekday) => weekday === WEEKDAYS[weekdayIndex(day)]);
    const label = holiday ? `${date}, ${holiday.name}${holiday.removed ? ', removed' : ''}` : date;
    return (
      <button
        key={day}
        type="button"
        className={`numeric ${isWeekend ? 'weekend' : ''} ${holiday ? (holiday.removed ? 'removed' : 'holiday') : ''}`}
        data-date={date}
        title={label}
        aria-label={`${partsOf(day).dayOfMonth}, ${label}`}
        aria-current={date === today ? 'date' : undefined}
        tabIndex={date === tabStop ? 0 : -1}
        onFocus={() => setFocused(date)}
        onKeyDown={moveFocus}
        onClick={() => onPick(date)}
      >
        {partsOf(day).dayOfMonth}
      </button>
    );
  }

  return (
    <div className="holiday-year">
      {MONTH_NAMES.map((name, index) => (
        <div key={name}>
          <h3>{name}</h3>
          <div className="days">
            {WEEKDAY_NAMES.map((weekday) => (
              <span key={weekday} className="muted" aria-hidden>
                {weekday.charAt(0)}
              </span>
            ))}
            {daysAround(year, index + 1).map((day) =>
              partsOf(day).month === index + 1 ? dayButton(day) : <span key={day} />,
            )}
          </div>
        </div>
      ))}
    </div>
  );
}
