import type * as z from 'zod';
import type { Problem } from '../model/errors.ts';
import { type Checked, checkInput } from '../model/parse.ts';

type Path = Problem['path'];

/** The value at a path, with every scalar as the text that the file has for it. */
export type SpellingAt = (path: Path) => unknown;

/** Where text is wanted and YAML saw something else, as in `name: 007` or `cwd: ~`, takes the text as it is spelled. */
export function checkAsSpelled<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  spellingAt: SpellingAt,
): Checked<z.output<Schema>> {
  const checked = checkInput(schema, value);
  if (checked.ok) return checked;
  const respelled = checked.problems.filter(
    ({ path, wantsText }) => wantsText && respell(value, path, spellingAt),
  );
  return respelled.length > 0 ? checkAsSpelled(schema, value, spellingAt) : checked;
}

function respell(root: unknown, path: Path, spellingAt: SpellingAt): boolean {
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
