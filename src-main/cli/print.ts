import { harmless } from './harmless.ts';
import { clearProgress } from './progress.ts';

/** Writes text as it is, and waits for a slow reader. False once the reader has gone. */
export function write(text: string, to: NodeJS.WriteStream = process.stdout): Promise<boolean> {
  clearProgress();
  return new Promise((resolve) => to.write(text, (error) => resolve(!error)));
}

/** A line or more on standard output, with control characters made harmless. */
export function say(text: string): void {
  void write(`${harmless(text)}\n`);
}

/** The same on standard error: for errors, and for remarks that must not mix with data. */
export function warn(text: string): void {
  clearProgress();
  process.stderr.write(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  void write(`${JSON.stringify(value ?? null, null, 2)}\n`);
}

/** One JSON list, written a page at a time so that memory stays flat. */
export async function printJsonPages<Row>(
  pages: AsyncIterable<readonly Row[]>,
  asJson?: (row: Row) => unknown,
): Promise<void> {
  let opened = false;
  for await (const page of pages) {
    if (page.length === 0) continue;
    const items = JSON.stringify(asJson ? page.map(asJson) : page, null, 2).slice(1, -2);
    if (!(await write(`${opened ? ',' : '['}${items}`))) return;
    opened = true;
  }
  await write(opened ? '\n]\n' : '[]\n');
}

/** A file that is made a page at a time, such as CSV. */
export async function writePages<Row>(
  pages: AsyncIterable<readonly Row[]>,
  textOf: (page: readonly Row[], place: { first: boolean }) => string,
): Promise<void> {
  let first = true;
  for await (const page of pages) {
    if (!(await write(textOf(page, { first })))) return;
    first = false;
  }
}
