import type { ReactNode } from 'react';
import { formatDay, parseDay, WEEKDAY_NAMES, weekdayIndex } from '../../src-main/model/time/day.ts';
import { Stepper } from '../parts/stepper.tsx';

export function dateAfter(date: string, days: number): string {
  return formatDay(parseDay(date) + days);
}

export function DateStepper({ date, onChange }: { date: string; onChange(date: string): void }): ReactNode {
  return (
    <Stepper unit="date" width={160} onStep={(by) => onChange(dateAfter(date, by))}>
      {WEEKDAY_NAMES[weekdayIndex(parseDay(date))]} {date}
    </Stepper>
  );
}
