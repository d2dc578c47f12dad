// A task is listed after every task that it needs for the same date, and a named flow before its steps.

export const taskNamed = (tasks, name) => tasks.find((task) => task.name === name);

export const isStarter = (task) => !task.flow && (Boolean(task.schedule) || task.after.length === 0);

export const dateRuleOf = (task, need) => need.date ?? (task.schedule ? 'latest' : 'same');

/** The tasks directly above one in its flow. A step of a named flow waits for anything else by date. */
export function parentsOf(tasks, task) {
  if (isStarter(task)) return [];
  const needed = task.after
    .filter((need) => dateRuleOf(task, need) === 'same')
    .map((need) => taskNamed(tasks, need.task));
  return task.flow
    ? [taskNamed(tasks, task.flow), ...needed.filter(({ flow }) => flow === task.flow)]
    : needed;
}

export function startersOf(tasks, task) {
  if (isStarter(task)) return [task];
  return [...new Set(parentsOf(tasks, task).flatMap((parent) => startersOf(tasks, parent)))];
}

/** A starter and the followers beneath it. */
export const flowOf = (tasks, starter) => tasks.filter((task) => startersOf(tasks, task).includes(starter));

export const hasJoinOfStarters = (tasks, starter) =>
  flowOf(tasks, starter).some((task) => startersOf(tasks, task).length > 1);
