import { isatty } from 'node:tty';
import { BelfryError } from '../model/errors.ts';
import { harmless } from './harmless.ts';
import type { YesOption } from './options.ts';
import { warn } from './print.ts';
import { clearProgress } from './progress.ts';

export function hasTerminal(): boolean {
  // `process.stdin` is slow to set up, and most commands never read it.
  return isatty(0) && isatty(2);
}

/** Returns only if the user agrees, or said `--yes`. */
export async function confirm(question: string, { yes }: YesOption): Promise<void> {
  if (yes) return;
  if (!hasTerminal()) {
    const advice = 'There is no terminal to ask on, so nothing was changed. Add --yes to go ahead.';
    throw new BelfryError('refused', `${question}\n${advice}`);
  }
  const answer = await askLine(`${question} [y/N] `);
  if (!/^y(es)?$/i.test(answer.trim())) throw declined();
}

export function declined(): BelfryError {
  return new BelfryError('refused', 'Nothing was changed.');
}

/** Calls an operation that may ask a question, and calls it again with `yes` if the user agrees. */
export async function confirmIfAsked<Result>(
  options: YesOption,
  act: (yes: boolean) => Promise<Result>,
): Promise<Result> {
  try {
    return await act(options.yes ?? false);
  } catch (error) {
    if (!(error instanceof BelfryError) || error.kind !== 'question' || options.yes) throw error;
    await confirm(`${error.message} Go ahead?`, options);
    return act(true);
  }
}

/** Call it only if `hasTerminal()`. */
export function askLine(prompt: string): Promise<string> {
  // Readline redraws its prompt, so only the last line is left to it.
  const start = prompt.lastIndexOf('\n') + 1;
  if (start > 0) warn(prompt.slice(0, start - 1));
  return ask(prompt.slice(start), { hidden: false });
}

/** Asks without showing what is typed. Call it only if `hasTerminal()`. */
export function askHidden(prompt: string): Promise<string> {
  return ask(prompt, { hidden: true });
}

async function ask(prompt: string, { hidden }: { hidden: boolean }): Promise<string> {
  const { createInterface } = await import('node:readline');
  clearProgress();
  const output = hidden ? undefined : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  if (hidden) process.stderr.write(harmless(prompt));
  try {
    return await new Promise((resolve, reject) => {
      lines.once('close', () => reject(new BelfryError('refused', 'Cancelled.')));
      lines.question(harmless(prompt), resolve);
    });
  } finally {
    lines.close();
    if (hidden) process.stderr.write('\n');
  }
}
