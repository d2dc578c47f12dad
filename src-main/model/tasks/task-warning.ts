import type { Remedy } from '../remedies.ts';

const NAMES_SHOWN = 3;

/** Something that is allowed, since it may be put right in time, but that will go wrong as things stand. */
export interface TaskWarning {
  tasks: string[];
  text: string;
  remedy?: Remedy;
}

/** `a, b, c and 2 more`. */
export function nameWarnedTasks({ tasks }: TaskWarning): string {
  const more = tasks.length - NAMES_SHOWN;
  return `${tasks.slice(0, NAMES_SHOWN).join(', ')}${more > 0 ? ` and ${more.toLocaleString('en-US')} more` : ''}`;
}
