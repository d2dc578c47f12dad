import { writeFile } from 'node:fs/promises';
import { taskFileJsonSchema } from '../src-main/model/tasks/task-file-json-schema.ts';

const target = new URL('../resources/task-file.schema.json', import.meta.url);
await writeFile(target, `${JSON.stringify(taskFileJsonSchema(), null, 2)}\n`);
