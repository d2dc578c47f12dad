// The rules of docs/flows.md, with no regard for cost: after each event, every unfinished step is
// judged until none changes.
import { dayOf, timesOn, weekdayOf } from './calendar.ts';
import { flowOf, isStarter, startersOf } from './graph.ts';
import { judgeNeeds, stepsOf } from './needs.ts';

export const createModel = (tasks) => ({
  tasks,
  now: 0,
  steps: [],
  passes: [],
  suspended: new Set(),
  /** Holds and skips whose step is not there yet, by task and day. */
  marks: new Map(),
  hasSeveralResults: false,
});

export const isUnstarted = ({ status, hasBegun }) => !hasBegun && status !== 'skipped';
export const isFinished = ({ status }) => status === 'done' || status === 'skipped';
/** It gets further with nobody's help. */
const isMoving = ({ status, cause }) => status === 'running' || (status === 'waiting' && cause === 'time');
export const stepsIn = (model, pass) => model.steps.filter(({ passes }) => passes.includes(pass));
export const skipAs = (cause) => ({ status: 'skipped', cause, exitCode: 0 });

export function openPass(model, starter, day, plannedAt) {
  const pass = { starter, day };
  model.passes.push(pass);
  for (const task of flowOf(model.tasks, starter)) {
    const earlier = stepsOf(model, task, day);
    if (startersOf(model.tasks, task).length > 1 && earlier.length > 0) {
      earlier[0].passes.push(pass);
      continue;
    }
    const mark = model.marks.get(`${task.name} ${day}`);
    model.marks.delete(`${task.name} ${day}`);
    const jobs = task.isFlow ? [] : (task.targets ?? ['']).map((target) => ({ target, state: 'wanted' }));
    model.steps.push({
      task,
      day,
      nth: earlier.length,
      plannedAt,
      passes: [pass],
      status: 'waiting',
      after: task.after,
      mark,
      jobs,
    });
  }
  const [start] = stepsIn(model, pass).filter(({ task }) => task === starter);
  if (start.mark === 'skip') closePass(model, pass, 'left-out');
  return start;
}

export function closePass(model, pass, cause) {
  pass.isClosed = true;
  for (const step of stepsIn(model, pass).filter(isUnstarted))
    Object.assign(step, skipAs(cause), { isClosed: true });
}

export function moveClock(model, hour) {
  while (model.now < hour) {
    const day = dayOf(++model.now);
    for (const task of model.tasks)
      if (task.schedule && !model.suspended.has(task) && timesOn(task.schedule, day).includes(model.now))
        openPass(model, task, day, model.now);
  }
}

function notBeforeOf(model, { task, day }) {
  const firstTimes = startersOf(model.tasks, task).map(
    ({ schedule }) => (schedule && timesOn(schedule, day)[0]) ?? 0,
  );
  const flowTime = Math.max(...firstTimes);
  const time = day * 24 + task.notBefore;
  return time < flowTime ? time + 24 : time;
}

function judgeUnstarted(model, step) {
  const { task, day } = step;
  // An edit reaches the steps that wait, and none that has been decided.
  if (step.status !== 'skipped') step.after = task.after;
  const flow = model.steps.find((each) => each.task.name === task.flow && each.passes[0] === step.passes[0]);
  if (flow?.status === 'skipped') return skipAs(flow.cause);
  if (flow && isUnstarted(flow)) return { status: flow.status, cause: 'need' };
  const needs = step.isForced ? 'ready' : judgeNeeds(model, step);
  if (needs === 'waiting' || needs === 'blocked') return { status: needs, cause: 'need' };
  if (needs !== 'ready') return skipAs(needs);
  if (task.notBefore && !step.isForced && model.now < notBeforeOf(model, step))
    return { status: 'waiting', cause: 'time' };
  const isOffDay = task.onlyOn && !task.onlyOn.includes(weekdayOf(day)) && !step.isAsked;
  if (step.mark === 'skip' || isOffDay) return skipAs('left-out');
  const twins = stepsOf(model, task, day).filter((other) => other !== step);
  if (task.oncePerDate && twins.some(({ status }) => status === 'done')) return skipAs('left-out');
  const mustWait =
    step.mark === 'hold' ||
    (model.suspended.has(task) && !step.isAsked) ||
    ((task.oncePerDate || task.isFlow) && twins.some(({ status }) => status === 'running'));
  if (mustWait) return { status: 'waiting', cause: 'other' };
  if (task.oncePerDate) {
    const jobs = stepsOf(model, task, day).flatMap((each) => each.jobs);
    for (const job of step.jobs.filter(({ state }) => state === 'wanted'))
      if (jobs.some(({ target, wasDone }) => target === job.target && wasDone)) job.state = 'left-out';
    if (step.jobs.every(({ state }) => state === 'left-out')) return skipAs('left-out');
  }
  return { status: 'running', hasBegun: task.isFlow };
}

function judgeByJobs({ jobs }) {
  if (jobs.some(({ state }) => state === 'wanted' || state === 'running')) return { status: 'running' };
  const bad = jobs.find(({ state }) => state === 'error') ?? jobs.find(({ state }) => state === 'killed');
  return { status: bad ? 'failed' : 'done', cause: bad?.state, exitCode: (bad ?? jobs[0]).exitCode };
}

function judgeByMembers(model, flow) {
  const members = stepsIn(model, flow.passes[0]).filter(({ task }) => task.flow === flow.task.name);
  if (members.every(isFinished)) return { status: 'done' };
  const failed = members.filter(({ status }) => status === 'failed');
  if (failed.length === 0 || members.some(isMoving)) return { status: 'running' };
  return { status: 'failed', cause: failed.some(({ cause }) => cause === 'error') ? 'error' : 'killed' };
}

function judge(model, step) {
  // What its needs skipped may yet be wanted, but a starter's run is history by then.
  if (step.status === 'skipped' && (step.isClosed || step.cause === 'left-out' || isStarter(step.task)))
    return step;
  if (!step.hasBegun) return judgeUnstarted(model, step);
  return step.task.isFlow ? judgeByMembers(model, step) : judgeByJobs(step);
}

/** A later done pass closes the failed ones before it. */
function closeFailedPass(model) {
  const failed = model.passes.find((pass, index) => {
    const later = model.passes
      .slice(index + 1)
      .filter(({ starter, day }) => starter === pass.starter && day === pass.day);
    if (pass.isClosed || later.length === 0) return false;
    const steps = stepsIn(model, pass);
    if (
      !steps.some(({ status }) => status === 'failed') ||
      steps.some((step) => isMoving(step) && !step.task.isFlow)
    )
      return false;
    const isDone = (step) => (step.task === pass.starter ? step.status === 'done' : isFinished(step));
    return later.some((other) => !other.isClosed && stepsIn(model, other).every(isDone));
  });
  if (failed) closePass(model, failed, 'superseded');
  return Boolean(failed);
}

/**
 * A task runs one job at a time for each target, oldest date first. The design leaves open which of one
 * date's passes is first, and in which order several results that arrive together are taken.
 */
function nextInLane(model, lane, isPreferred) {
  if (lane.some(({ job }) => job.state === 'running')) return [];
  const wanted = lane.filter(({ job }) => job.state === 'wanted');
  const queued = wanted.find(({ job }) => job.hasQueued);
  const lastDay = (queued ?? wanted.at(model.hasSeveralResults ? -1 : 0))?.step.day;
  return wanted.find((each) => each.step.day <= lastDay && isPreferred(each)) ?? wanted[0] ?? [];
}

/** Where a step comes among those of its date: beneath what it needs, and a begun flow beneath its steps. */
function placeOf(model, step, isPreferred) {
  const lastMember = step.hasBegun ? model.tasks.findLastIndex(({ flow }) => flow === step.task.name) : -1;
  if (lastMember >= 0) return lastMember + 0.25;
  return model.tasks.indexOf(step.task) - (step.jobs.some((job) => isPreferred({ step, job })) ? 0.5 : 0);
}

/** Judges to a fixed point, and gives the jobs that start. `isPreferred` decides what is left open. */
export function settle(model, isPreferred) {
  const places = new Map(model.steps.map((step) => [step, placeOf(model, step, isPreferred)]));
  const inOrder = model.steps.toSorted(
    (one, other) => one.day - other.day || places.get(one) - places.get(other),
  );
  for (const job of inOrder.flatMap(({ jobs }) => jobs)) job.wasDone ||= job.state === 'done';
  const hasChanged = (step) => step.status !== Object.assign(step, judge(model, step)).status;
  // Each change starts again from the top, so that no step acts on a state that is about to change.
  for (let rounds = 0; inOrder.some(hasChanged) || closeFailedPass(model); rounds++)
    if (rounds > 10 * inOrder.length) throw new Error('The model does not settle.');

  const lanes = new Map();
  for (const step of inOrder.filter(({ status }) => status === 'running'))
    for (const job of step.jobs) {
      const name = `${step.task.name} ${job.target}`;
      lanes.set(name, [...(lanes.get(name) ?? []), { step, job }]);
    }
  const started = [...lanes.values()].flatMap((lane) => nextInLane(model, lane, isPreferred));
  model.hasSeveralResults = false;
  for (const { step, job } of started) {
    job.state = 'running';
    step.hasBegun = true;
  }
  for (const step of inOrder)
    for (const job of step.jobs) job.hasQueued = step.status === 'running' && job.state === 'wanted';
  return started;
}
