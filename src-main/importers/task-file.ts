import * as z from 'zod';
import { BelfryError, type Problem } from '../model/errors.ts';
import { isKeyed } from '../model/jobs/fields.ts';
import { type Checked, checkInput, describeProblem, inputError } from '../model/parse.ts';
import { quote } from '../model/problem-words.ts';
import { type Task, taskSchema } from '../model/tasks/task.ts';
import { type TaskFile, taskFileSchema } from '../model/tasks/task-file.ts';
import { inlineJobFiles } from './job-files.ts';
import { checkTaskCount, type SourceFile, textOf } from './source-file.ts';
import { readYaml } from './yaml-document.ts';
import { linesOf } from './yaml-lines.ts';

type Path = Problem['path'];

/** Checking stops here: by then the file has one fault many times over. */
const MOST_PROBLEMS = 1000;

/** Tasks are checked one by one, after the files that their jobs name have been read. */
const outlineSchema = taskFileSchema.extend({ tasks: z.array(z.unknown()).optional() });

export interface ReadTaskFile {
  content: TaskFile;
  /** An `input` error that gives each problem its file and line. Paths start at the top of the file. */
  errorAt(problems: Problem[]): BelfryError;
}

/** Reads and checks a task file. The files that its jobs name are looked for in `folder`. */
export async function readTaskFile(
  file: SourceFile,
  folder: string,
  progress?: (progress: { label: string; done: number; total: number }) => void,
): Promise<ReadTaskFile> {
  const text = textOf(file);
  const errorAt = (problems: Problem[]): BelfryError => locatedError(problems, text, file.name);
  const top = topLevelOf(readYaml(text, file.name), file.name);
  const written = Array.isArray(top.tasks) ? top.tasks : [];
  checkTaskCount(written.length, file.name);

  let spelled: unknown;
  const spellingAt = (path: Path): unknown => {
    spelled ??= readYaml(text, file.name, { asSpelled: true });
    return path.reduce(
      (value, key) => (typeof value === 'object' && value ? Reflect.get(value, key) : value),
      spelled,
    );
  };

  const outline = checkAsSpelled(outlineSchema, top, spellingAt);
  const problems: Problem[] = outline.ok ? [] : outline.problems;
  const tasks: Task[] = [];
  const names = new Set<string>();
  for (const [index, item] of written.entries()) {
    if (problems.length >= MOST_PROBLEMS) break;
    if (index % 1000 === 999) progress?.({ label: 'Reading tasks', done: index + 1, total: written.length });
    const checked = await checkTask(item, folder, (path) => spellingAt(['tasks', index, ...path]));
    const faults = checked.ok ? [] : checked.problems.slice(0, MOST_PROBLEMS);
    if (checked.ok) {
      const { name } = checked.value;
      if (names.has(name))
        faults.push({ path: ['name'], message: `An earlier task is also called ${quote(name)}.` });
      names.add(name);
      tasks.push(checked.value);
    }
    problems.push(...faults.map(({ path, message }) => ({ path: ['tasks', index, ...path], message })));
  }
  if (!outline.ok || problems.length > 0) throw errorAt(problems);
  return { content: { ...outline.value, tasks }, errorAt };
}

function topLevelOf(document: unknown, fileName: string): Record<string, unknown> {
  if (!isKeyed(document)) {
    const found = `A task file has the keys tasks, holidaySets or settings, but this holds ${quote(document)}.`;
    const advice = Array.isArray(document) ? ' Put "tasks:" above the list.' : '';
    throw new BelfryError('input', `${fileName}:1: ${found}${advice}`);
  }
  // `x-` keys are a place for anchors, and a section with all its lines commented out is no fault.
  const isContent = ([key, value]: [string, unknown]): boolean =>
    key !== '$schema' && !key.startsWith('x-') && !(value === null && key in taskFileSchema.shape);
  return Object.fromEntries(Object.entries(document).filter(isContent));
}

async function checkTask(
  item: unknown,
  folder: string,
  spellingAt: (path: Path) => unknown,
): Promise<Checked<Task>> {
  if (!isKeyed(item)) return checkInput(taskSchema, item);
  try {
    return checkAsSpelled(taskSchema, { ...item, job: await inlineJobFiles(item.job, folder) }, spellingAt);
  } catch (error) {
    if (!(error instanceof BelfryError)) throw error;
    return {
      ok: false,
      problems: error.problems.map(({ path, message }) => ({ path: ['job', ...path], message })),
    };
  }
}

/** Where text is wanted and YAML saw something else, as in `name: 007` or `cwd: ~`, takes the text as it is spelled. */
function checkAsSpelled<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  spellingAt: (path: Path) => unknown,
): Checked<z.output<Schema>> {
  const checked = checkInput(schema, value);
  if (checked.ok) return checked;
  const respelled = checked.problems.filter(
    ({ path, wantsText }) => wantsText && respell(value, path, spellingAt),
  );
  return respelled.length > 0 ? checkAsSpelled(schema, value, spellingAt) : checked;
}

function respell(root: unknown, path: Path, spellingAt: (path: Path) => unknown): boolean {
  let holder = root;
  for (const key of path) {
    if (typeof holder !== 'object' || holder === null || !Object.hasOwn(holder, key)) return false;
    const value: unknown = Reflect.get(holder, key);
    if (value === null || typeof value === 'number' || typeof value === 'boolean') {
      const spelling = spellingAt(path);
      const isText = value !== null || spelling === '' || (spelling === '~' && key === 'cwd');
      return isText && typeof spelling === 'string' && Reflect.set(holder, key, spelling);
    }
    holder = value;
  }
  return false;
}

function locatedError(problems: Problem[], text: string, fileName: string): BelfryError {
  const lines = linesOf(
    text,
    problems.map(({ path }) => path),
  );
  const lineOf = new Map(problems.map((problem, index) => [problem, lines[index] ?? 1]));
  const inOrder = problems.toSorted((one, other) => (lineOf.get(one) ?? 0) - (lineOf.get(other) ?? 0));
  return inputError(inOrder, (problem) => {
    // The line says which task or set it is, so the keys start from there.
    const { path, message } = problem;
    const keys = typeof path[1] === 'number' ? path.slice(2) : path;
    return `${fileName}:${lineOf.get(problem)}: ${describeProblem({ path: keys, message })}`;
  });
}
