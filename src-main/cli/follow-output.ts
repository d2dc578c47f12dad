import { setTimeout as sleep } from 'node:timers/promises';
import { counted } from '../model/counted.ts';
import type { OutputPiece } from '../operations/runs/runs.ts';
import type { Operations } from '../operations/table.ts';
import { harmlessOutput } from './harmless.ts';
import { warn, write } from './print.ts';

const QUICKEST_POLL_MS = 20;
const SLOWEST_POLL_MS = 500;

/** A run's output so far or, with `follow`, until its last attempt ends. */
export async function* outputOf(
  belfry: Operations,
  id: number,
  follow: boolean,
): AsyncGenerator<OutputPiece[]> {
  let from = { attempt: 1, offset: 0 };
  let pause = QUICKEST_POLL_MS;
  for (;;) {
    const { pieces, next, more, ended } = await belfry.runs.output({ id, from });
    yield pieces;
    if (ended || (!follow && !more)) return;
    from = next;
    pause = pieces.length > 0 ? QUICKEST_POLL_MS : Math.min(SLOWEST_POLL_MS, pause * 1.5);
    if (!more) await sleep(pause);
  }
}

/** Prints output as the job wrote it. Remarks about it go to standard error. */
export async function printOutput(
  pages: AsyncIterable<OutputPiece[]>,
  { to = process.stdout, readToEnd = false }: { to?: NodeJS.WriteStream; readToEnd?: boolean } = {},
): Promise<void> {
  let attempt = 1;
  for await (const pieces of pages) {
    for (const piece of pieces) {
      if (piece.attempt !== attempt) warn(`[attempt ${piece.attempt}]`);
      attempt = piece.attempt;
      const gap = piece.omitted > 0 ? `\n[${counted(piece.omitted, 'byte')} left out]\n` : '';
      const isRead = await write(gap + (to.isTTY ? harmlessOutput(piece.text) : piece.text), to);
      if (!isRead && !readToEnd) return;
    }
  }
}
