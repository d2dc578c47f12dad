import { useMemo } from 'react';
import type { Problem } from '../../src-main/model/errors.ts';
import { useDebounced } from '../data/use-debounced.ts';
import { type Draft, isSame, problemsOf, Unreadable, valueAt } from './draft.ts';

const TYPING_PAUSE_MS = 700;

/** Problems that only the database could find, and the draft in which it found them. */
export interface Found {
  draft: Draft;
  problems: Problem[];
}

/**
 * The draft's problems, and those fit to be shown. Until a save is tried, a field that is merely not filled in
 * is not marked, nor is one that is being typed in.
 */
export function useProblems(
  draft: Draft,
  found: (Found | undefined)[],
  tried: boolean,
): { all: Problem[]; shown: Problem[] } {
  const own = useMemo(() => problemsOf(draft), [draft]);
  const settled = useDebounced(draft, TYPING_PAUSE_MS);
  const isUnchangedSince = (earlier: Draft, { path }: Problem): boolean =>
    isSame(valueAt(earlier, path), valueAt(draft, path));
  const others = found.flatMap(
    (each) =>
      each?.problems.filter((problem) =>
        isUnchangedSince(each.draft, { ...problem, path: problem.path.slice(0, 1) }),
      ) ?? [],
  );
  const all = [
    ...new Map(
      [...own, ...others].map((problem) => [JSON.stringify([problem.path, problem.message]), problem]),
    ).values(),
  ];
  const isFilled = ({ path }: Problem): boolean => {
    const value = valueAt(draft, path);
    return (
      path[0] === 'schedule' ||
      value instanceof Unreadable ||
      (value !== undefined && value !== '' && typeof value !== 'object')
    );
  };
  return {
    all,
    shown: tried ? all : all.filter((problem) => isFilled(problem) && isUnchangedSince(settled, problem)),
  };
}

/** `Job › composite › 2 › command: This cannot be empty.` */
export function inWords({ path, message }: Problem): string {
  const place = path
    .map((key) =>
      typeof key === 'number'
        ? key + 1
        : key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
    )
    .join(' › ');
  return place ? `${place.charAt(0).toUpperCase()}${place.slice(1)}: ${message}` : message;
}
