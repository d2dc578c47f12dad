import type { OperationProgress } from '../operations/operation.ts';
import { harmlessLine } from './harmless.ts';

const REDRAW_MS = 100;
const ERASE_LINE = '\r\u001b[K';

let drawnAt: number | undefined;

/** One self-replacing line on standard error, if that is a terminal. Pass it as `onProgress`. */
export function showProgress({ label, done, total }: OperationProgress): void {
  if (!process.stderr.isTTY || (drawnAt !== undefined && performance.now() - drawnAt < REDRAW_MS)) return;
  drawnAt = performance.now();
  const line = `${harmlessLine(label)}: ${done}${total === undefined ? '' : ` of ${total}`}`;
  process.stderr.write(`${ERASE_LINE}${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

export function clearProgress(): void {
  if (drawnAt === undefined) return;
  drawnAt = undefined;
  process.stderr.write(ERASE_LINE);
}
