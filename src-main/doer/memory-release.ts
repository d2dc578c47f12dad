import { getHeapStatistics } from 'node:v8';

const LARGE_HEAP_BYTES = 20_000_000;
/** Long enough for the definitions that the work used to have been dropped. */
const QUIET_BEFORE_MS = 12_000;

/**
 * V8 keeps a heap that a burst of work has grown. Returns a function to call at each sync, which gives
 * that memory back once after a quiet spell. That stops the process for a moment, so never near a run.
 */
export function memoryRelease(): (isQuiet: boolean) => void {
  let quietSince = performance.now();
  let isReleased = false;
  return (isQuiet) => {
    if (!isQuiet) [quietSince, isReleased] = [performance.now(), false];
    if (isReleased || performance.now() - quietSince < QUIET_BEFORE_MS) return;
    isReleased = true;
    if (getHeapStatistics().total_physical_size > LARGE_HEAP_BYTES) collectAll().catch(() => {});
  };
}

async function collectAll(): Promise<void> {
  const { Session } = await import('node:inspector/promises');
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Disconnecting from within the answer's callback would wait on itself.
  setImmediate(() => session.disconnect());
}
