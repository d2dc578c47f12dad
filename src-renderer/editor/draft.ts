import type { Problem } from '../../src-main/model/errors.ts';
import { isKeyed } from '../../src-main/model/jobs/fields.ts';
import { checkInput } from '../../src-main/model/parse.ts';
import { taskSchema } from '../../src-main/model/tasks/task.ts';

export type Path = Problem['path'];
export type Keyed = Record<string, unknown>;

/** The task as the task file spells it, valid or not. A field changes only its own key, so the rest is saved as it was read. */
export type Draft = Keyed;

/** Stands in a draft for typing that has no value, such as half-written JSON, so that it cannot be saved. */
export class Unreadable {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

export function keyed(value: unknown): Keyed {
  return isKeyed(value) ? value : {};
}

export function isFlowDraft(draft: Draft): boolean {
  return keyed(draft.job).flow === true;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) => (Array.isArray(value) ? value[Number(key)] : keyed(value)[key]),
    root,
  );
}

/** A copy with one value changed. `undefined` removes a key. */
export function withValue(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(root, [key]), rest, value);
  if (Array.isArray(root)) return root.map((item, index) => (index === key ? inner : item));
  return inner === undefined ? without(keyed(root), [String(key)]) : { ...keyed(root), [key]: inner };
}

/** Emptying the last field of an option such as `attempts` removes the option. */
export function changeDraft(draft: Draft, path: Path, value: unknown): Draft {
  const changed = keyed(withValue(draft, path, value));
  const [top = ''] = path;
  const isEmptied = path.length > 1 && top !== 'job' && top !== 'schedule' && isSame(changed[top], {});
  return isEmptied ? without(changed, [String(top)]) : changed;
}

export function without(value: Keyed, keys: readonly string[]): Keyed {
  return Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key)));
}

export function only(value: Keyed, keys: readonly string[]): Keyed {
  return Object.fromEntries(Object.entries(value).filter(([key]) => keys.includes(key)));
}

/** Equal as data, in whatever order the keys come. */
export function isSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => isSame(item, other[index]));
  if (!isKeyed(one) || !isKeyed(other)) return false;
  return Object.keys({ ...one, ...other }).every((key) => isSame(one[key], other[key]));
}

export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((key, index) => path[index] === key);
}

function unreadableIn(value: unknown, path: Path): Problem[] {
  if (value instanceof Unreadable) return [{ path, message: value.message }];
  if (Array.isArray(value)) return value.flatMap((item, index) => unreadableIn(item, [...path, index]));
  return Object.entries(keyed(value)).flatMap(([key, item]) => unreadableIn(item, [...path, key]));
}

export function problemsOf(draft: Draft): Problem[] {
  const unreadable = unreadableIn(draft, []);
  const checked = checkInput(taskSchema, draft);
  const others = checked.ok ? [] : checked.problems;
  return [
    ...unreadable,
    ...others.filter(({ path }) => !unreadable.some((outer) => isWithin(path, outer.path))),
  ];
}

/** Two people's changes to one task, key by key. Where both changed a key, `mine` wins and the key is a clash. */
export function mergeDrafts(base: Draft, mine: Draft, theirs: Draft): { merged: Draft; clashes: string[] } {
  const changed = Object.keys({ ...base, ...mine }).filter((key) => !isSame(base[key], mine[key]));
  return {
    merged: { ...without(theirs, changed), ...only(mine, changed) },
    clashes: changed.filter((key) => !isSame(base[key], theirs[key]) && !isSame(mine[key], theirs[key])),
  };
}
