import type { Need } from './need.ts';

/** What a need asks beyond its task being done: `failed, exit code 3`. Empty for a plain one. */
export function describeConditions(need: Need): string {
  if (typeof need === 'string') return '';
  const { on, exitCode, date, optional } = need;
  return [
    on !== 'done' && on,
    exitCode && `exit code ${exitCode.join(' or ')}`,
    date && { same: 'same date', latest: 'latest run', previous: 'previous date' }[date],
    optional && 'if planned',
  ]
    .filter(Boolean)
    .join(', ');
}
