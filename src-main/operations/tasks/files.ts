import { hostname } from 'node:os';
import * as z from 'zod';
import { taskFileText } from '../../importers/task-file-text.ts';
import { BelfryError } from '../../model/errors.ts';
import { nameSchema } from '../../model/name.ts';
import { localZone, timezoneSchema } from '../../model/time/time.ts';
import { fileInput, groupInput } from '../inputs.ts';
import { operation } from '../operation.ts';
import { applyTaskFile } from './apply-task-file.ts';
import { exportTaskFile } from './export-task-file.ts';
import { saveImport } from './save-import.ts';

const previewFields = {
  dryRun: z.boolean().default(false),
  /** The `fingerprint` of a dry run. If the changes would now be other than it showed, nothing is saved. */
  previewed: z.string().optional(),
  /** How many of each task's next runs to report. */
  nextRuns: z.int().min(0).max(20).default(0),
};

const importInput = z.strictObject({
  files: z.array(fileInput).min(1).max(10_000),
  timezone: timezoneSchema.default(localZone),
  runOn: nameSchema.default(hostname),
  group: nameSchema.optional(),
  activate: z.boolean().default(false),
  ...previewFields,
});

/** Saves a task file, all or nothing. */
export const apply = operation(
  z.strictObject({
    file: fileInput,
    /** Where the files that its jobs name are. */
    folder: z.string().default('.'),
    /** Also deletes the tasks that the file leaves out, except system tasks. */
    prune: z.boolean().default(false),
    ...previewFields,
  }),
  (context, input) => applyTaskFile(context, input),
);

/** The task file that `apply` takes back unchanged. With `group`, only that group's tasks. */
const exportFile = operation(
  z.strictObject({ group: groupInput.optional(), format: z.enum(['yaml', 'json']).default('yaml') }),
  async (context, { group, format }) => {
    const content = await exportTaskFile(context, group);
    return { text: format === 'json' ? `${JSON.stringify(content, null, 2)}\n` : taskFileText(content) };
  },
);

export { exportFile as export };

/** Adds the jobs of crontabs that are not there yet. */
export const importCrontab = operation(
  importInput.extend({ system: z.boolean().default(false), user: nameSchema.optional() }),
  async (context, input) => {
    if (input.system && input.user) {
      throw new BelfryError(
        'input',
        'A system crontab names the user of each line. Give "system" or "user", not both.',
      );
    }
    const { readCrontab } = await import('../../importers/crontab.ts');
    const read = input.files.map((file) => readCrontab(file, input));
    const imported = { tasks: read.flatMap(({ tasks }) => tasks), notes: read.flatMap(({ notes }) => notes) };
    return saveImport(context, imported, input);
  },
);

/** Adds the tasks of Task Scheduler exports that are not there yet. */
export const importWindows = operation(
  importInput.extend({ exclude: z.array(nameSchema).optional() }),
  async (context, input) => {
    const { readWindowsTasks } = await import('../../importers/windows.ts');
    return saveImport(context, readWindowsTasks(input.files, input), input);
  },
);
