import { BelfryError } from '../model/errors.ts';
import { nameSchema } from '../model/name.ts';
import { parseInput } from '../model/parse.ts';
import type { Remedy } from '../model/remedies.ts';
import { LONGEST_DESCRIPTION, type Task, taskSchema } from '../model/tasks/task.ts';
import { type Calendars, createCalendars } from '../schedule/calendars.ts';
import { compileSchedule } from '../schedule/compile-schedule.ts';

/** Something that was not kept as it was, or that needs a look. */
export interface ImportNote {
  where: string;
  text: string;
  remedy?: Remedy;
}

export interface ImportedTask {
  /** Its name is only a wish until `nameImportedTasks` has seen it. It is `suspended` if it was off at its source. */
  task: Task;
  /** The `where` of the notes about it. */
  where: string;
  /** The text of the notes that bear on it, wherever in the file their cause is. */
  notes: string[];
}

export interface Imported {
  tasks: ImportedTask[];
  notes: ImportNote[];
}

export interface ImportOptions {
  /** The zone of times that name none. */
  timezone: string;
  runOn: string;
  group?: string;
}

/** The task with its notes beneath its description, for whoever checks it before it is activated. */
export function withNotes({ task, notes }: ImportedTask): Task {
  let description = [task.description, 'Notes from the import:'].filter(Boolean).join('\n\n');
  const { length } = description;
  for (const line of notes.map((note) => `\n- ${note}`)) {
    if (description.length + line.length <= LONGEST_DESCRIPTION) description += line;
  }
  return description.length > length ? { ...task, description } : task;
}

/** Makes a name of any text, with room left for a number after it. */
export function asName(text: string, otherwise: string): string {
  const shortened = text
    .replaceAll(/\p{Cc}+/gu, ' ')
    .slice(0, 180)
    .replace(/\p{Cs}$/u, '');
  return nameSchema.safeParse(shortened).data ?? otherwise;
}

let noHolidays: Calendars | undefined;

/** The task, or why it cannot be one. A schedule that never fires is caught here, so that it stops no other task. */
export function checkImportedTask(written: object): Task | string {
  try {
    const given = Object.entries(written).filter(([, value]) => value !== undefined);
    const task = parseInput(taskSchema, Object.fromEntries(given));
    noHolidays ??= createCalendars([]);
    if (task.schedule) compileSchedule(task.schedule, noHolidays);
    return task;
  } catch (error) {
    if (error instanceof BelfryError) return error.message.replaceAll('\n', ' ');
    throw error;
  }
}
