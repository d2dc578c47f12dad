import { isKeyed } from '../../src-main/model/jobs/fields.ts';
import { type Draft, isSame, keyed } from '../editor/draft.ts';

const has = (list: unknown[], item: unknown): boolean => list.some((other) => isSame(other, item));

/**
 * Two people's changes to the settings, field by field. A list keeps what either added, less what either
 * removed. Where both changed one field, `mine` wins and the field is a clash.
 */
export function mergeSettings(base: Draft, mine: Draft, theirs: Draft): { merged: Draft; clashes: string[] } {
  const clashes: string[] = [];
  function merge(was: unknown, my: unknown, their: unknown, path: string[]): unknown {
    if (isSame(was, my)) return their;
    if (isSame(was, their) || isSame(my, their)) return my;
    if (Array.isArray(my ?? []) && Array.isArray(their ?? [])) {
      const [old = [], own = [], others = []] = [was, my, their] as (unknown[] | undefined)[];
      const kept = others.filter((item) => has(own, item) || !has(old, item));
      return [...kept, ...own.filter((item) => !has(old, item) && !has(others, item))];
    }
    if (isKeyed(my) && isKeyed(their) && !('secret' in my)) {
      const entries = Object.keys({ ...their, ...my }).map((key) => [
        key,
        merge(keyed(was)[key], my[key], their[key], [...path, key]),
      ]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    clashes.push(path.join('.'));
    return my;
  }
  return { merged: keyed(merge(base, mine, theirs, [])), clashes };
}
