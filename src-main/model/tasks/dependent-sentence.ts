let lists: Intl.ListFormat | undefined;

/** How a task with `after` and no schedule reads where others show their schedule. */
export function sentenceOfDependent(after: readonly string[]): string {
  // A formatter is slow to make, and a single name needs none.
  if (after.length === 1) return `After ${after[0]}`;
  lists ??= new Intl.ListFormat('en-GB');
  return `After ${lists.format(after)}`;
}
