// What must hold whatever happens, also where the model has no opinion.
import { dateRuleOf, taskNamed } from './graph.ts';

/** What is wrong with a job that has just started. */
export function faultsOfStart(story, run) {
  const task = taskNamed(story.tasks, run.task);
  const faults = [];
  const isAsked = (kind, name) => story.asked.has(`${kind} ${name} ${run.day}`);
  const doneBefore = story.done.filter(
    (each) => each.task === run.task && each.day === run.day && each.target === run.target,
  );
  if (task.oncePerDate && doneBefore.length > 0) faults.push('runs twice in spite of oncePerDate');
  if (
    doneBefore.some(({ stepId, line }) => stepId === run.stepId && line > (story.lastRerun.get(run.day) ?? 0))
  )
    faults.push('was done, and starts again unasked');

  // A step that was let go may queue while an edit or a rerun changes what is above it.
  if (task.onAny || isAsked('request', run.task) || story.edited.has(run.task)) return faults;
  for (const need of task.after) {
    if (dateRuleOf(task, need) !== 'same' || need.optional || need.on === 'ended') continue;
    const wanted = need.on === 'failed' ? ['failed'] : ['done', 'left-out', 'not-taken'];
    if (!wanted.some((status) => story.reached.has(`${need.task} ${run.day} ${status}`)))
      faults.push(`starts before its need on ${need.task} is met`);
  }
  return faults;
}

const MISCOUNTED = `
  select t.name as task, f.business_date::text as date, f.unfinished, counted.steps::int
  from belfry.flow_runs f join belfry.tasks t on t.id = f.starter_id, lateral (
    select count(*) as steps from belfry.flow_steps fs join belfry.steps s on s.id = fs.step_id
    where fs.flow_run_id = f.id and s.status <> 'done' and (s.status <> 'skipped' or s.cause = 'passed-over')
  ) counted
  where f.closed_as is null and f.unfinished <> counted.steps`;

/** What is wrong with the database at rest, each with its task. */
export async function faultsAtRest({ db }) {
  const faults = await db.query(
    `select t.name as task, 'is set aside: ' || a.error as fault
     from belfry.set_aside a join belfry.tasks t on t.id = a.task_id`,
  );
  for (const { task, date, unfinished, steps } of await db.query(MISCOUNTED))
    faults.push({ task, fault: `counts ${unfinished} unfinished steps for ${date}, and has ${steps}` });
  return faults;
}

/** The steps that wait and do not say why. */
export async function stepsWithoutReason({ db, belfry }) {
  const faults = [];
  for (const { id } of await db.query('select id::int from belfry.flow_runs where is_open')) {
    const { steps, businessDate } = await belfry.flows.get({ id });
    for (const { task, status, reason } of steps)
      if (['waiting', 'held', 'blocked'].includes(status) && !reason)
        faults.push({ task, fault: `is ${status} for ${businessDate} with no reason` });
  }
  return faults;
}
