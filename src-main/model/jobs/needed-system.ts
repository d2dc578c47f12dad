import { type Job, type Member, membersOf } from './job.ts';

/** `posix` is Linux or macOS. */
export type System = 'windows' | 'posix';

const WINDOWS_SHELL = /^cmd$|\.exe$/i;
const WINDOWS_PATH = /^"?[a-z]:[\\/]/i;

/** The kind of system outside which a job is sure to fail, if its options show one. */
export function neededSystemOf(job: Job): System | undefined {
  return [job, ...membersOf(job)].map(systemOfOne).find(Boolean);
}

function systemOfOne(job: Job | Member): System | undefined {
  const options = 'java' in job ? job.java : 'module' in job ? job.module : 'command' in job && job;
  if (!options) return undefined;
  const [program, shell] = 'command' in job ? [[job.command].flat()[0], job.shell] : [];
  const isWindowsPath = (text: unknown): boolean => typeof text === 'string' && WINDOWS_PATH.test(text);
  if (WINDOWS_SHELL.test(shell ?? '') || [program, options.cwd].some(isWindowsPath)) return 'windows';
  return options.user !== undefined || shell?.startsWith('/') ? 'posix' : undefined;
}
