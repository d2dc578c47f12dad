/** One of the needs that lead from a follower up to its starters. */
export interface NeedAbove {
  task: number;
  needs: number;
  isRequired: boolean;
}

/**
 * Whether the follower beneath these needs is planned on a date that some starters lack. Each task on the
 * way takes all its required needs, and at least one need.
 */
export function isPlannedWithout(starters: { id: number }[], above: NeedAbove[]): boolean {
  const unplanned = new Set(starters.map(({ id }) => id));
  const needsOf = new Map<number, NeedAbove[]>(above.map(({ task }) => [task, []]));
  for (const need of above) needsOf.get(need.task)?.push(need);
  for (let known = 0; known < unplanned.size; ) {
    known = unplanned.size;
    for (const [task, needs] of needsOf) {
      const lacking = needs.filter((need) => unplanned.has(need.needs));
      if (lacking.length === needs.length || lacking.some(({ isRequired }) => isRequired))
        unplanned.add(task);
    }
  }
  const needed = new Set(above.map(({ needs }) => needs));
  return above.every(({ task }) => needed.has(task) || !unplanned.has(task));
}
