import { dump } from 'js-yaml';
import type { TaskFile } from '../model/tasks/task-file.ts';

/** YAML that `readTaskFile` takes back unchanged. Long lines stay whole, so that an edit changes one line. */
export function yamlText(value: unknown): string {
  return dump(value, { lineWidth: -1, noRefs: true, skipInvalid: true, quoteStyle: 'double' });
}

/** Written a task at a time, which keeps memory in step with the text. */
export function taskFileText({ tasks = [], ...sections }: TaskFile): string {
  const parts = Object.entries(sections)
    .filter(([, section]) => section !== undefined)
    .map(([key, section]) => yamlText({ [key]: section }));
  const items = tasks.map((task) => yamlText({ tasks: [task] }).slice('tasks:\n'.length));
  if (items.length === 0 && sections.flows) return parts.join('\n');
  return [...parts, items.length > 0 ? `tasks:\n${items.join('')}` : 'tasks: []\n'].join('\n');
}
