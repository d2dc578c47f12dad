export const SECRET_STATUS_WORDS = {
  set: 'Set',
  missing: 'Not set',
  'key-replaced': 'Set it again',
  unsealed: 'Not sealed: no key yet',
} as const;

export function describeSecretUse(use: { inSettings: boolean; tasks: string[]; taskCount: number }): string {
  const more = use.taskCount - use.tasks.length;
  const named = [...(use.inSettings ? ['the settings'] : []), ...use.tasks].join(', ');
  return more > 0 ? `${named} and ${more.toLocaleString('en-US')} more` : named;
}
