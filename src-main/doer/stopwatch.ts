import { uptime } from 'node:os';

/** On macOS the machine's uptime is in whole seconds. */
const UPTIME_GRAIN_MS = 1000;

/**
 * Gives the milliseconds since it was made, whatever is done to any date. Time in which the machine sleeps
 * counts, which on its own `performance.now` leaves out.
 */
export function stopwatch(): () => number {
  const [began, wasUp] = [performance.now(), uptime()];
  return () => Math.max(performance.now() - began, (uptime() - wasUp) * 1000 - UPTIME_GRAIN_MS);
}
