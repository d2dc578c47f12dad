/** How a task with `after` and no schedule reads where others show their schedule. */
export function sentenceOfDependent(after: readonly string[]): string {
  return `After ${new Intl.ListFormat('en-GB').format(after)}`;
}
