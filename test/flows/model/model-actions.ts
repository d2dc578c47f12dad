// What each action does to the model. Each gives the change as a function, or nothing where
// the design is silent or refuses.
import { timesOn } from './calendar.ts';
import { hasJoinOfStarters, isStarter, startersOf, taskNamed } from './graph.ts';
import { closePass, isUnstarted, openPass } from './model.ts';
import { stepsAbove, stepsOf } from './needs.ts';

const jobOf = (model, { task, day, nth, target }) => {
  const step = stepsOf(model, taskNamed(model.tasks, task), day)[nth];
  return { step, job: step.jobs.find((job) => job.target === target) };
};

const isInOpenPass = ({ passes }) => passes.every(({ isClosed }) => !isClosed);

function stepsBeneath(model, top, leadsOn = (_step) => true) {
  const found = [top];
  const inOrder = model.tasks.flatMap((task) => stepsOf(model, task, top.day));
  const isItsFlow = (step) => step.task.name === top.task.flow && step.passes[0] === top.passes[0];
  for (const step of inOrder) {
    const isBeneath = (above) =>
      (found.includes(above) && (above === top || leadsOn(above))) || (!step.task.flow && isItsFlow(above));
    if (step !== top && stepsAbove(model, step).some(isBeneath)) found.push(step);
  }
  return found.slice(1);
}

function mark(model, { kind, task: name, day }) {
  const task = taskNamed(model.tasks, name);
  const starters = startersOf(model.tasks, task);
  const [step, ...others] = stepsOf(model, task, day);
  if (others.length > 0 || starters.some(({ schedule }) => schedule?.hours.length > 1)) return;
  if (kind === 'skip' && isStarter(task) && hasJoinOfStarters(model.tasks, task)) return;
  const key = `${name} ${day}`;
  if ((step ? step.mark : model.marks.get(key)) ? kind !== 'release' : kind === 'release') return;
  const mark = kind === 'release' ? undefined : kind;
  if (!step) {
    const isAhead = ({ schedule }) => schedule && timesOn(schedule, day)[0] > model.now;
    const isSuspended = starters.some((starter) => model.suspended.has(starter));
    return starters.every(isAhead) && !isSuspended && (() => model.marks.set(key, mark));
  }
  if (!isUnstarted(step) || step.isAsked) return;
  return () => {
    step.mark = mark;
    if (kind === 'skip' && isStarter(task)) closePass(model, step.passes[0], 'left-out');
  };
}

const ACTIONS = {
  end:
    (model, { endings }) =>
    () => {
      model.hasSeveralResults = endings.length > 1;
      for (const { run, exitCode } of endings)
        Object.assign(jobOf(model, run).job, { state: exitCode === 1 ? 'error' : 'done', exitCode });
    },

  kill:
    (model, { run }) =>
    () =>
      Object.assign(jobOf(model, run).job, { state: 'killed', exitCode: null }),

  markDone(model, { run }) {
    const { step, job } = jobOf(model, run);
    if (!['error', 'killed'].includes(job.state) || !isInOpenPass(step) || step.status === 'skipped') return;
    return () => Object.assign(job, { state: 'done', exitCode: 0 });
  },

  rerun(model, { run, beneath }) {
    const { step, job } = jobOf(model, run);
    if (!['done', 'failed'].includes(step.status) || !isInOpenPass(step)) return;
    const below = stepsBeneath(model, step);
    const hasRun = ({ status }) => status === 'done' || status === 'failed';
    const repeated = beneath === 'downstream' ? below.filter(hasRun) : [];
    const isGuarded = ({ task, day }) =>
      task.oncePerDate &&
      stepsOf(model, task, day).some(({ jobs }) => jobs.some(({ state }) => state === 'done'));
    if (below.some(({ status }) => status === 'running') || [step, ...repeated].some(isGuarded)) return;
    if (
      stepsOf(model, step.task, step.day).some(
        (twin) => twin !== step && !twin.hasBegun && twin.status !== 'skipped',
      )
    )
      return;
    if (stepsOf(model, step.task, step.day).some(({ status }) => status === 'running')) return;
    const reached = stepsBeneath(model, step, ({ status }) => beneath === 'downstream' || status !== 'done');
    const judgedAgain = reached.filter(({ status, isClosed }) => status === 'skipped' && !isClosed);
    return () => {
      for (const each of [job, ...repeated.flatMap(({ jobs }) => jobs)]) each.state = 'wanted';
      for (const each of [step, ...repeated, ...judgedAgain])
        Object.assign(each, {
          status: 'waiting',
          hasBegun: false,
          isAsked: each === step,
          isForced: each === step && step.isForced,
        });
    };
  },

  request(model, { task: name, day }) {
    const task = taskNamed(model.tasks, name);
    const steps = stepsOf(model, task, day);
    const [waiting, ...others] = steps.filter(isUnstarted);
    const force = (step) => Object.assign(step, { isForced: true, isAsked: true });
    if (
      others.length > 0 ||
      model.marks.get(`${name} ${day}`) ||
      steps.some(({ status }) => status === 'running')
    )
      return;
    if (waiting) {
      const isPlain = !waiting.mark && !waiting.isAsked && !task.oncePerDate && steps.length === 1;
      return isPlain && !task.flow && (() => force(waiting));
    }
    if (!isStarter(task) || (hasJoinOfStarters(model.tasks, task) && (task.schedule || steps.length > 0)))
      return;
    if (task.schedule && !(timesOn(task.schedule, day).at(-1) <= model.now)) return;
    return () => force(openPass(model, task, day, model.now));
  },

  hold: mark,
  release: mark,
  skip: mark,

  suspend:
    (model, { task }) =>
    () =>
      model.suspended.add(taskNamed(model.tasks, task)),
  activate:
    (model, { task }) =>
    () =>
      model.suspended.delete(taskNamed(model.tasks, task)),

  /** The model shares the story's tasks, so an edit that keeps every task's starters needs nothing more. */
  edit(model, { task: name, after }) {
    const task = taskNamed(model.tasks, name);
    const starters = (each) =>
      startersOf(model.tasks, each)
        .map((starter) => starter.name)
        .sort()
        .join();
    return starters(task) === starters({ ...task, after }) && (() => {});
  },
};

export const changeFor = (model, action) => ACTIONS[action.kind](model, action);
