import { messageOf } from '../model/errors.ts';
import { timeStep } from '../schedule/step-times.ts';
import type { Database } from '../store/database.ts';
import { readUntimedSteps, storeStepTimes, type TimedStep } from '../store/flows/step-times.ts';
import { readCalendar } from '../store/holidays/calendar.ts';

const STEPS_AT_A_TIME = 200;

/** Works out the times of some steps that wait for theirs. Gives how many it stored. */
export async function timeSteps(db: Database): Promise<number> {
  const [{ steps }, { version, calendars }] = await Promise.all([
    readUntimedSteps(db, STEPS_AT_A_TIME),
    readCalendar(db),
  ]);
  const times = steps.map(({ id, version, ...step }): TimedStep => {
    try {
      return { id, version, ...timeStep(step, calendars) };
    } catch (error) {
      return { id, version, error: messageOf(error) };
    }
  });
  return times.length > 0 && (await storeStepTimes(db, version, times)) ? times.length : 0;
}
