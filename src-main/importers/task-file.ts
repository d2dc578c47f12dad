import * as z from 'zod';
import { BelfryError, type Problem } from '../model/errors.ts';
import { MOST_STEPS } from '../model/flows/flow.ts';
import { isKeyed } from '../model/jobs/fields.ts';
import { describeProblem, inputError } from '../model/parse.ts';
import { quote } from '../model/problem-words.ts';
import type { Task } from '../model/tasks/task.ts';
import { type TaskFile, taskFileSchema } from '../model/tasks/task-file.ts';
import { checkAsSpelled } from './check-as-spelled.ts';
import { itemSizeProblems } from './entry-limits.ts';
import { jsonReader } from './json-as-typed.ts';
import { checkTaskCount, type SourceFile, textOf } from './source-file.ts';
import { MOST_PROBLEMS, readFlowItem, readTaskItem, stepsWrittenIn } from './task-file-items.ts';
import { readYaml } from './yaml-document.ts';
import { linesOf } from './yaml-lines.ts';

type Path = Problem['path'];

/** Tasks and flows are checked one by one, after the files that their jobs name have been read. */
const itemsSchema = z.array(z.unknown()).optional();
const outlineSchema = taskFileSchema.extend({ flows: itemsSchema, tasks: itemsSchema });

/** A task file with each flow written out among the tasks, as its own row and one for each step. */
export type ExpandedTaskFile = Omit<TaskFile, 'flows' | 'tasks'> & { tasks: Task[] };

export interface ReadTaskFile {
  content: ExpandedTaskFile;
  /** An `input` error that gives each problem its file and line. Paths start at the top of `content`. */
  errorAt(problems: Problem[]): BelfryError;
}

/** Reads and checks a task file. The files that its jobs name are looked for in `folder`. */
export async function readTaskFile(
  file: SourceFile,
  folder: string,
  progress?: (progress: { label: string; done: number; total: number }) => void,
): Promise<ReadTaskFile> {
  const text = textOf(file);
  const top = topLevelOf(readYaml(text, file.name), file.name);
  const listed = (key: string): unknown[] => (Array.isArray(top[key]) ? top[key] : []);
  const total = listed('flows').reduce<number>(
    (sum, flow) => sum + 1 + stepsWrittenIn(flow).length,
    listed('tasks').length,
  );
  // A flow that is too long has a message of its own, with its place.
  if (listed('flows').every((flow) => stepsWrittenIn(flow).length <= MOST_STEPS))
    checkTaskCount(total, file.name);

  let spelled: unknown;
  const spellingAt = (path: Path): unknown => {
    spelled ??= readYaml(text, file.name, { asSpelled: true });
    return path.reduce(
      (value, key) => (typeof value === 'object' && value ? Reflect.get(value, key) : value),
      spelled,
    );
  };

  const jsonAt = jsonReader(text, file.name);

  const tooLarge = itemSizeProblems({ ...top, tasks: undefined, flows: undefined });
  if (tooLarge.length > 0) throw locatedError(tooLarge, text, file.name);
  const outline = checkAsSpelled(outlineSchema, top, spellingAt);
  const problems: Problem[] = outline.ok ? [] : outline.problems;
  const tasks: Task[] = [];
  const pathsByName = new Map<string, Path>();
  for (const [section, readItem] of [
    ['tasks', readTaskItem],
    ['flows', readFlowItem],
  ] as const) {
    for (const [index, item] of listed(section).entries()) {
      if (problems.length >= MOST_PROBLEMS) break;
      if (index % 1000 === 999) progress?.({ label: 'Reading tasks', done: tasks.length + 1, total });
      const read = await readItem(item, [section, index], { folder, spellingAt, jsonAt });
      problems.push(...read.problems);
      for (const { task, path } of read.rows) {
        if (pathsByName.has(task.name)) {
          const which = section === 'tasks' ? 'An earlier task' : 'Another task, flow or step';
          problems.push({ path: [...path, 'name'], message: `${which} is also called ${quote(task.name)}.` });
        }
        pathsByName.set(task.name, path);
        tasks.push(task);
      }
    }
  }
  if (!outline.ok || problems.length > 0) throw locatedError(problems, text, file.name);

  const inFile = ({ path, ...problem }: Problem): Problem => {
    const task = path[0] === 'tasks' ? tasks[Number(path[1])] : undefined;
    const place = task && pathsByName.get(task.name);
    return { ...problem, path: place ? [...place, ...path.slice(2)] : path };
  };
  const { flows: _, ...sections } = outline.value;
  return {
    content: { ...sections, tasks },
    errorAt: (found) => locatedError(found.map(inFile), text, file.name),
  };
}

function topLevelOf(document: unknown, fileName: string): Record<string, unknown> {
  if (!isKeyed(document)) {
    const found = `A task file has the keys tasks, flows, holidaySets or settings, but this holds ${quote(document)}.`;
    const advice = Array.isArray(document) ? ' Put "tasks:" above the list.' : '';
    throw new BelfryError('input', `${fileName}:1: ${found}${advice}`);
  }
  // `x-` keys are a place for anchors, and a section with all its lines commented out is no fault.
  const isContent = ([key, value]: [string, unknown]): boolean =>
    key !== '$schema' && !key.startsWith('x-') && !(value === null && key in taskFileSchema.shape);
  return Object.fromEntries(Object.entries(document).filter(isContent));
}

function locatedError(problems: Problem[], text: string, fileName: string): BelfryError {
  const lines = linesOf(
    text,
    problems.map(({ path }) => path),
  );
  const lineOf = new Map(problems.map((problem, index) => [problem, lines[index] ?? 1]));
  const inOrder = problems.toSorted((one, other) => (lineOf.get(one) ?? 0) - (lineOf.get(other) ?? 0));
  return inputError(inOrder, (problem) => {
    // The line says which task, step or set it is, so the keys start from there.
    const { path, message } = problem;
    const isInStep = path[0] === 'flows' && path[2] === 'steps' && path.length > 3;
    const keys = path.slice(isInStep ? 4 : typeof path[1] === 'number' ? 2 : 0);
    return `${fileName}:${lineOf.get(problem)}: ${describeProblem({ path: keys, message })}`;
  });
}
