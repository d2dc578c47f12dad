import { dateOf, timeOf } from './calendar.ts';

const job = { command: 'true', okExitCodes: [0, 4] };

function writeSchedule(name, { hours, weekdays, holidays }) {
  const at = hours.map(timeOf);
  return {
    ...(weekdays ? { weekly: { days: weekdays, at } } : { daily: { at } }),
    ...(holidays && { holidays: name, onHoliday: 'skip' }),
    timezone: 'UTC',
  };
}

function writeTask(tasks, { name, flow, isFlow, schedule, after, targets, notBefore, onlyOn, ...plain }) {
  const steps = tasks.filter((task) => task.flow === name).map((step) => writeTask(tasks, step));
  return {
    name: flow ? name.slice(flow.length + 1) : name,
    schedule: schedule && writeSchedule(name, schedule),
    timezone: schedule || flow ? undefined : 'UTC',
    after: after.length > 0 ? after : undefined,
    forEach: targets && { targets },
    notBefore: notBefore && timeOf(notBefore),
    onlyOn: onlyOn && { weekly: { days: onlyOn } },
    ...plain,
    ...(isFlow ? { steps } : { job }),
  };
}

/** The model's tasks, as a user would write them. */
export function writeTaskFile(tasks) {
  return {
    holidaySets: tasks
      .filter(({ schedule }) => schedule?.holidays)
      .map(({ name, schedule }) => ({ name, weekend: [], days: schedule.holidays.map(dateOf) })),
    flows: tasks.filter(({ isFlow }) => isFlow).map((flow) => writeTask(tasks, flow)),
    tasks: tasks.filter(({ isFlow, flow }) => !isFlow && !flow).map((task) => writeTask(tasks, task)),
  };
}
