// Seeds live side by side in one database, on one clock, so that each round trip serves them all.
import { dayOf, instantOf, timeOf, weekdayOf } from './calendar.ts';
import { carryOut, readStepIds, readSteps } from './engine.ts';
import { faultsAtRest, stepsWithoutReason } from './invariants.ts';
import { moveClock } from './model.ts';
import { changeFor } from './model-actions.ts';
import { randomEndings, randomOperatorAction } from './random-action.ts';
import { compare, createStory, describeAction, noteAction, noteStep, seedOf, tell } from './story.ts';
import { writeTaskFile } from './task-file.ts';

/** The hours at which the Doer is there. It is away from the evening of day 4 until noon on day 6. */
const hoursOf = (days) =>
  Array.from({ length: days * 4 }, (_, index) => index * 6).filter(
    (hour) => hour % 24 > 0 && (hour <= 114 || hour >= 156),
  );

/** Lives through `days` with each seed, and gives the figures and the story of each seed that went wrong. */
export async function runTrial(night, seeds, days = 10) {
  const stories = new Map(seeds.map((seed) => [seed, createStory(seed, days)]));
  const sound = () => [...stories.values()].filter(({ faults }) => faults.length === 0);
  const blame = ({ task, fault }) => stories.get(seedOf(task)).faults.push(`${task} ${fault}`);
  const figures = { seeds: seeds.length, steps: 0, comparedSteps: 0, jobs: 0 };
  let snapshot;

  async function observe() {
    const [written, stepIds] = await Promise.all([readSteps(night.db, snapshot), readStepIds(night.db)]);
    snapshot = written.snapshot;
    for (const step of written.steps) noteStep(stories.get(seedOf(step.task)), step);
    const starts = night.starts.splice(0).map((run) => ({ ...run, stepId: stepIds.get(run.id) }));
    figures.jobs += starts.length;
    for (const story of sound()) {
      const own = starts.filter(({ task }) => seedOf(task) === story.seed);
      try {
        compare(story, own);
      } catch (error) {
        story.faults.push(error.stack);
      }
    }
  }

  async function act(story, action) {
    const change = action && story.model && changeFor(story.model, action);
    if (!action || (story.model && !change)) return;
    const refusal = await carryOut(night, action);
    story.log.push(`  ${describeAction(action)}${refusal ? `, refused: ${refusal}` : ''}`);
    if (refusal && story.model) story.faults.push('the model allows that');
    if (refusal) return;
    figures[action.kind] = (figures[action.kind] ?? 0) + 1;
    noteAction(story, action);
    change?.();
  }

  night.play = () => 'hang';
  night.slots = 5000;
  await night.apply(JSON.stringify(writeTaskFile([...stories.values()].flatMap(({ tasks }) => tasks))));
  let last = 0;
  for (const hour of hoursOf(days)) {
    const wasAway = hour - last > 12;
    last = hour;
    await (wasAway ? night.returnAt(instantOf(hour)) : night.until(instantOf(hour)));
    for (const story of sound()) {
      story.log.push(
        `Day ${dayOf(hour)} (${weekdayOf(dayOf(hour))}) ${timeOf(hour)}${wasAway ? ', after absence' : ''}`,
      );
      if (story.model) moveClock(story.model, hour);
    }
    await observe();
    for (let round = 0; round < 6; round++) {
      for (const story of sound())
        await act(story, story.dice.chance(22) ? randomOperatorAction(story, hour) : randomEndings(story));
      await night.settle();
      await observe();
    }
    for (const fault of await faultsAtRest(night))
      if (sound().includes(stories.get(seedOf(fault.task)))) blame(fault);
  }
  (await stepsWithoutReason(night)).forEach(blame);

  for (const { steps, model, faults } of stories.values()) {
    if (faults.length > 0) continue;
    figures.steps += steps.size;
    if (model) figures.comparedSteps += steps.size;
  }
  const wrong = [...stories.values()].filter(({ faults }) => faults.length > 0);
  return {
    figures,
    failures: [...wrong.sort((one, other) => one.log.length - other.log.length).map(tell), ...night.problems],
  };
}
