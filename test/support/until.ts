import { setTimeout as pause } from 'node:timers/promises';

type Falsy = false | 0 | '' | null | undefined;

/** Polls until the condition gives something truthy, and returns that. One that throws is tried again. */
export async function until<Value>(
  condition: () => Value | Falsy | Promise<Value | Falsy>,
  { timeoutMs = 60_000 } = {},
): Promise<Value> {
  const limit = performance.now() + timeoutMs;
  let cause: unknown;
  for (let waitMs = 10; performance.now() < limit; waitMs = Math.min(waitMs * 1.5, 200)) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await pause(waitMs);
  }
  throw new Error(`Still not true after ${timeoutMs} ms: ${condition}`, { cause });
}
