import { isatty } from 'node:tty';
import { BelfryError } from '../model/errors.ts';
import { harmless } from './harmless.ts';
import type { YesOption } from './options.ts';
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
  const answer = await ask(`${question} [y/N] `, { hidden: false });
  if (!/^y(es)?$/i.test(answer.trim())) throw new BelfryError('refused', 'Nothing was changed.');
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
