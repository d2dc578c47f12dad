import type { StepTimes, StepToTime } from '../../schedule/step-times.ts';
import { call, json } from '../call.ts';
import type { Database } from '../database.ts';

interface StepVersion {
  id: number;
  version: number;
}

export interface UntimedSteps {
  calendarVersion: number;
  steps: (StepVersion & StepToTime)[];
}

export type TimedStep = StepVersion & (StepTimes | { error: string });

export function readUntimedSteps(db: Database, most: number): Promise<UntimedSteps> {
  return call(db, 'doer_read_untimed_steps', { most });
}

/** False if they must be worked out again. */
export function storeStepTimes(db: Database, calendarVersion: number, times: TimedStep[]): Promise<boolean> {
  return call(db, 'doer_time_steps', { calendar_version: calendarVersion, times: json(times) });
}
