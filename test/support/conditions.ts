// For `test.runIf`. Each says why when it does not hold, so that no test is skipped in silence.

export const isLinux = () => holds(process.platform === 'linux', 'They need Linux.');
export const isPosix = () =>
  holds(process.platform !== 'win32', 'They need signals or a shell that Windows lacks.');
export const isRoot = () => holds(process.getuid?.() === 0, 'They act as other users, so they need root.');

export function announceSkip(reason: string): void {
  process.stderr.write(`\nSKIPPING TESTS: ${reason}\n`);
}

function holds(condition: boolean, reason: string): boolean {
  if (!condition) announceSkip(reason);
  return condition;
}
