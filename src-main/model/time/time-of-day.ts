import * as z from 'zod';

const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/;
const HOW_TO_WRITE = 'Write hh:mm or hh:mm:ss on the 24-hour clock, such as "07:30".';

/** Milliseconds since midnight, for a time that `timeOfDaySchema` has accepted. */
export function timeOfDayMs(time: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = time.split(':').map(Number);
  return ((hours * 60 + minutes) * 60 + seconds) * 1000;
}

/** `hh:mm`, with seconds only if there are any. */
export function formatTimeOfDay(ms: number): string {
  return new Date(ms).toISOString().slice(11, ms % 60_000 === 0 ? 16 : 19);
}

export const timeOfDaySchema = z
  .string({ error: ({ input }) => (input === undefined ? undefined : `Expected a time. ${HOW_TO_WRITE}`) })
  .trim()
  .regex(TIME_OF_DAY, {
    error: ({ input }) => `"${input}" is not a time of day. ${HOW_TO_WRITE}`,
    abort: true,
  })
  .overwrite((time) => (TIME_OF_DAY.test(time) ? formatTimeOfDay(timeOfDayMs(time)) : time));
