import { dayOf, timesOn } from './calendar.ts';
import { dateRuleOf, isStarter, parentsOf, startersOf, taskNamed } from './graph.ts';

export const stepsOf = (model, task, day) =>
  model.steps.filter((step) => step.task === task && step.day === day);

const sharePass = (one, other) => one.passes.some((pass) => other.passes.includes(pass));

/** The steps directly above one, in its own flow runs. */
export const stepsAbove = (model, step) =>
  parentsOf(model.tasks, { ...step.task, after: step.after }).flatMap((task) =>
    stepsOf(model, task, step.day).filter((other) => sharePass(step, other)),
  );

/** A follower is planned where all that it cannot do without is. A task that runs on request always is. */
function isPlanned(model, task, day) {
  if (isStarter(task)) return !task.schedule || timesOn(task.schedule, day).length > 0;
  const parents = parentsOf(model.tasks, task);
  const mayLack = ({ name }) => task.onAny || task.after.some((need) => need.task === name && need.optional);
  const absent = parents.filter((parent) => !isPlanned(model, parent, day));
  return absent.length < parents.length && absent.every(mayLack);
}

function plannedTimes(model, task, day) {
  if (!isPlanned(model, task, day)) return [];
  const times = startersOf(model.tasks, task).map(({ schedule }) =>
    schedule ? timesOn(schedule, day) : [0],
  );
  return times.length === 1 ? times[0] : [Math.max(...times.flat())];
}

/** The occurrence that a need by date looks at. */
function occurrenceFor(model, step, task, rule) {
  if (rule === 'same') return plannedTimes(model, task, step.day).length > 0 && { day: step.day, from: 0 };
  for (let day = rule === 'latest' ? dayOf(step.plannedAt) : step.day - 1; day >= 0; day--) {
    const from = plannedTimes(model, task, day).findLast(
      (time) => rule === 'previous' || time <= step.plannedAt,
    );
    // Under several starters it has one step for the date, whichever of them opened it.
    if (from !== undefined) return { day, from: startersOf(model.tasks, task).length > 1 ? 0 : from };
  }
}

function canStillRun(model, step) {
  if (step.status !== 'blocked') return step.status === 'running' || step.status === 'waiting';
  const isItsFlow = (above) => above.task.name === step.task.flow && above.hasBegun;
  const above = stepsAbove(model, step);
  const isToCome = (parent) =>
    above.every(({ task }) => task !== parent) && isPlanned(model, parent, step.day);
  return (
    parentsOf(model.tasks, step.task).some(isToCome) ||
    above.some((each) => !isItsFlow(each) && canStillRun(model, each))
  );
}

function verdictOn(model, { on = 'done', exitCode, optional }, awaited) {
  const fits = (code) => exitCode === undefined || exitCode === code;
  const asksOnlyForEnd = on === 'ended' && exitCode === undefined;
  switch (awaited.status === 'skipped' ? awaited.cause : awaited.status) {
    case 'done':
    case 'left-out':
      return on !== 'failed' && fits(awaited.exitCode ?? 0) ? 'met' : 'false';
    case 'not-taken':
      if (asksOnlyForEnd) return 'met';
      return on === 'done' && exitCode === undefined ? 'untaken' : 'false';
    case 'unplanned':
      return optional ? 'ignored' : 'unplanned';
    case 'failed':
      if (awaited.cause === 'killed') return asksOnlyForEnd ? 'met' : 'open';
      return on !== 'done' && fits(awaited.exitCode) ? 'met' : 'failed';
    case 'blocked':
      if (!asksOnlyForEnd) return 'blocked';
      return canStillRun(model, awaited) ? 'open' : 'met';
    case 'superseded':
      return asksOnlyForEnd ? 'met' : 'open';
    default:
      return 'open';
  }
}

function judgeNeed(model, step, need) {
  const task = taskNamed(model.tasks, need.task);
  const rule = dateRuleOf(step.task, need);
  const above = rule === 'same' && stepsAbove(model, step).find((each) => each.task === task);
  if (above) return verdictOn(model, need, above);
  const occurrence = occurrenceFor(model, step, task, rule);
  if (!occurrence) return rule !== 'same' ? 'met' : need.optional ? 'ignored' : 'unplanned';
  const steps = stepsOf(model, task, occurrence.day).filter(({ plannedAt }) => plannedAt >= occurrence.from);
  const awaited =
    steps.find((each) => verdictOn(model, need, each) === 'met') ??
    steps.find(({ status }) => status === 'done') ??
    steps.find(({ isClosed }) => !isClosed) ??
    steps[0];
  return awaited ? verdictOn(model, need, awaited) : 'open';
}

/** What a step's needs make of it: ready, waiting, blocked, not-taken or unplanned. */
export function judgeNeeds(model, step) {
  const parents = parentsOf(model.tasks, { ...step.task, after: step.after });
  const needs = step.after.map((need) => ({
    verdict: judgeNeed(model, step, need),
    isInside: dateRuleOf(step.task, need) === 'same' && parents.some(({ name }) => name === need.task),
  }));
  const has = (...verdicts) => needs.some(({ verdict }) => verdicts.includes(verdict));
  if (step.task.onAny) {
    if (has('blocked')) return 'blocked';
    if (has('open')) return 'waiting';
    if (has('met')) return 'ready';
    if (has('failed')) return 'blocked';
    if (has('false', 'untaken')) return 'not-taken';
  }
  const inside = needs.filter(({ isInside }) => isInside);
  // A step of a named flow always has the flow's start to follow.
  const followsNothing =
    !step.task.flow && inside.length > 0 && inside.every(({ verdict }) => verdict === 'ignored');
  if (has('unplanned') || followsNothing) return 'unplanned';
  const mayJoinAgain = inside.some(({ verdict }) => verdict !== 'untaken' && verdict !== 'ignored');
  if (has('false') || (has('untaken') && !mayJoinAgain)) return 'not-taken';
  if (has('failed', 'blocked')) return 'blocked';
  return has('open') ? 'waiting' : 'ready';
}
