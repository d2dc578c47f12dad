import { dayOf } from './calendar.ts';
import { dateRuleOf, isStarter } from './graph.ts';
import { randomNeed } from './random-tasks.ts';

function randomEdit({ dice, tasks }) {
  const task = dice.pick(tasks.filter((each) => !isStarter(each)));
  const dropped = dice.pick(task.after);
  const kept = task.after.filter((need) => need !== dropped || dice.chance(40));
  const candidates = tasks
    .slice(0, tasks.indexOf(task))
    .filter(
      ({ name, flow }) => (!task.flow || flow === task.flow) && kept.every((need) => need.task !== name),
    );
  const after =
    candidates.length > 0 && dice.chance(60) ? [...kept, randomNeed(dice, dice.pick(candidates))] : kept;
  return after.some((need) => dateRuleOf(task, need) === 'same') && { kind: 'edit', task: task.name, after };
}

/** Something that an operator might do, from what the screen shows. It may well be refused. */
export function randomOperatorAction(story, hour) {
  const { dice, tasks, suspended, marked } = story;
  const today = dayOf(hour);
  const runs = [...story.runs.values()];
  const failed = runs.filter(({ state }) => state === 'failed');
  const recent = runs.filter(({ state, day }) => state === 'done' && day >= today - 1);
  const open = [...story.steps.values()].filter(({ status }) => status === 'waiting' || status === 'blocked');
  const { task, day } = (dice.chance(60) && dice.pick(open)) || {
    task: dice.pick(tasks).name,
    day: today + dice.below(2),
  };
  const onRun = (kind, choices, more = {}) =>
    choices.length > 0 && { kind, run: dice.pick(choices), ...more };
  const beneath = dice.pick(['only', 'downstream']);
  const starter = dice.pick(tasks.filter(isStarter)).name;
  return dice.pick([
    () => onRun('rerun', failed, { beneath }),
    () => onRun('rerun', failed, { beneath }),
    () => onRun('rerun', recent, { beneath }),
    () => onRun('markDone', failed),
    () => onRun('markDone', failed),
    () =>
      dice.chance(50) &&
      onRun(
        'kill',
        runs.filter(({ state }) => state === 'running'),
      ),
    () => ({ kind: 'request', task: starter, day: today }),
    () => ({ kind: 'request', task: starter, day: Math.max(0, today - dice.below(2)) }),
    () => dice.chance(50) && { kind: 'request', task, day },
    () => ({ kind: dice.pick(['hold', 'skip']), task, day }),
    () => marked.length > 0 && { kind: 'release', ...marked.splice(dice.below(marked.length), 1)[0] },
    () =>
      suspended.size > 0
        ? { kind: 'activate', task: dice.pick([...suspended]) }
        : dice.chance(40) && { kind: 'suspend', task },
    () => dice.chance(50) && randomEdit(story),
  ])();
}

/** Most of the jobs that run end, and the others hang a while longer. */
export function randomEndings({ dice, runs }) {
  const running = [...runs.values()].filter(({ state }) => state === 'running');
  const endings = dice
    .some(running, 80)
    .map((run) => ({ run, exitCode: dice.chance(7) ? 1 : dice.pick([0, 0, 4]) }));
  return endings.length > 0 && { kind: 'end', endings };
}
