import { existsSync } from 'node:fs';
import { quote } from '../model/problem-words.ts';
import type { CronJobLine } from './crontab-lines.ts';

const USER_NAME = /^[\p{L}_][\p{L}\p{N}_.@\\-]*\$?$/u;
const USUAL_USERS = /^(root|www-data|nobody|daemon|apache)$/;
const USUAL_COMMANDS =
  /^(cd|if|for|test|export|source|exec|command|echo|env|sudo|nice|ionice|nohup|flock|timeout|sleep|find|rm|cp|mv|tar|rsync|curl|wget|docker|make|(ba|z)?sh|(python|php|perl|ruby)[\d.]*|.*\.(sh|py|pl))$/;
const PROGRAM_FOLDERS = ['/usr/bin', '/bin', '/usr/sbin', '/sbin', '/usr/local/bin'];

export function splitUser(rest: string): { user: string; command: string } {
  const [found = '', user = ''] = /^(\S+)\s*/.exec(rest) ?? [];
  return { user, command: rest.slice(found.length) };
}

/** Why a line cannot be from the kind of crontab that it was said to be from. */
export function wrongKindOfCrontab(rest: string, isSystem: boolean): string | undefined {
  const { user, command } = splitUser(rest);
  if (!isSystem) {
    if (!USUAL_USERS.test(user) || !command) return undefined;
    return `${quote(user)} stands where the command should. This looks like a system crontab, which has a user column. Import it as one (--system).`;
  }
  const advice = 'If there is no user column, import this as a user crontab (leave out --system).';
  if (!USER_NAME.test(user) || USUAL_COMMANDS.test(user))
    return `${quote(user)} is not a user name. ${advice}`;
  if (!/^[^-<>|]/.test(command)) return `No command follows the user ${quote(user)}. ${advice}`;
  return undefined;
}

/** The doubt, if every command starts with a word that may well be a user. */
export function suspectedUserColumn(jobs: CronJobLine[]): string | undefined {
  const starts = jobs.map(({ rest }) => splitUser(rest));
  const words = [...new Set(starts.map(({ user }) => user))];
  const isSuspect =
    words.length > 0 &&
    jobs.every(({ rest }) => wrongKindOfCrontab(rest, true) === undefined) &&
    words.every((word) => PROGRAM_FOLDERS.every((folder) => !existsSync(`${folder}/${word}`)));
  if (!isSuspect) return undefined;
  return `Every command starts with a word, such as ${quote(words[0])}, that is not a program on this machine. If that is a user column, import this as a system crontab (--system).`;
}
