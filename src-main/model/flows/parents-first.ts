import { parentsOf, type Waiter } from './need.ts';

/** These tasks and the `known` ones above them, each after its parents and otherwise in the order given. */
export function parentsFirst<Task extends Waiter>(
  from: readonly Task[],
  known: ReadonlyMap<string, Task>,
): Task[] {
  const ordered: Task[] = [];
  const seen = new Set<Task>();
  // Without recursion, since a chain may be thousands long.
  const stack = from.toReversed().map((task) => ({ task, isExpanded: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { task, isExpanded } = top;
    if (isExpanded) ordered.push(task);
    if (seen.has(task)) continue;
    seen.add(task);
    stack.push({ task, isExpanded: true });
    for (const parent of parentsOf(task)
      .toReversed()
      .flatMap((each) => known.get(each.task) ?? [])) {
      stack.push({ task: parent, isExpanded: false });
    }
  }
  return ordered;
}
