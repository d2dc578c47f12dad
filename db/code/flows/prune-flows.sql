-- Whether a run belongs to a step that is unfinished in an open flow run, and so may yet be rerun or marked.
create function is_awaiting_mending(of_run bigint) returns boolean language plpgsql stable as $$
begin
  return exists (
    select from step_runs r where r.run_id = of_run and exists (
      select from flow_steps own
      where own.step_id = r.step_id and (select is_open from flow_runs where id = own.flow_run_id)));
end $$;

-- What outlives its flow run: the record behind oncePerDate, whatever a waiting step needs,
-- and a task's latest step.
create function is_step_needed(step steps) returns boolean language plpgsql stable as $$
begin
  return step.status in ('waiting', 'blocked', 'running')
    or exists (select from tasks where id = step.task_id) and (
      has_been_done(step) and (
        select once_per_date from revisions
        where id = (select revision_id from tasks where id = step.task_id))
      or exists (
        select from step_needs n
        where is_listening and needs_id = step.task_id and awaited_date = step.business_date
          and (select status in ('waiting', 'blocked', 'running') from steps where id = n.step_id))
      or not exists (
        select from steps
        where task_id = step.task_id and (business_date, planned_at) > (step.business_date, step.planned_at)
          and (trigger = 'schedule' or step.trigger <> 'schedule')));
end $$;

-- A counted record can last for ever, so it keeps no step.
create function has_stored_runs(of_step bigint) returns boolean language sql stable
return exists (
  select from step_runs r where r.step_id = of_step and (select count = 1 from runs where id = r.run_id));

-- Deletes some of a starter's flow runs whose runs are gone, and then its steps that no flow run holds.
-- Returns how many flow runs.
create function prune_flows(of_task bigint) returns integer language plpgsql as $$
declare
  cutoff timestamptz := greatest(retention_cutoff(latest_definition(of_task), 'runs'), (
    select planned_at from runs where task_id = of_task and status = 'done'
    order by planned_at desc, id desc
    offset retention_of(latest_definition(of_task), 'successes')::bigint - 1 limit 1));
  flow_run_ids bigint[];
  step_ids bigint[];
begin
  if not exists (select from steps where task_id = of_task and planned_at <= cutoff)
    or not try_flow_turn()
  then
    return 0;
  end if;
  flow_run_ids := array(
    select id from flow_runs f
    where starter_id = of_task and planned_at <= cutoff and not is_open
      and not exists (
        select from steps_in(f.id) s
        where status in ('waiting', 'blocked', 'running') or has_stored_runs(s.id))
      -- A step under several starters still looks into this one.
      and not exists (
        select from flow_steps own, flow_steps other
        where own.flow_run_id = f.id and other.step_id = any (array[own.step_id])
          and (select is_open from flow_runs where id = other.flow_run_id))
    limit 100);
  with unplaced as (delete from flow_steps where flow_run_id = any (flow_run_ids) returning step_id)
  select array_agg(step_id) into step_ids from unplaced;
  delete from flow_runs where id = any (flow_run_ids);
  step_ids := array(
    select id from steps s
    where id = any (step_ids || array(
        select id from steps lone where task_id = of_task and planned_at <= cutoff
          and (select true from flow_steps where step_id = lone.id limit 1) is null))
      and (select true from flow_steps where step_id = s.id limit 1) is null
      and not has_stored_runs(id) and not is_step_needed(s));
  delete from step_needs where step_id = any (step_ids);
  delete from step_runs where step_id = any (step_ids);
  delete from steps where id = any (step_ids);
  return cardinality(flow_run_ids);
end $$;

-- A step of retention, which comes after the runs have gone.
create function doer_prune_flows(from_task bigint) returns json language plpgsql security definer as $$
declare
  task bigint;
  deleted bigint;
begin
  perform require('doer');
  task := (select min(task_id) from steps where task_id >= from_task);
  deleted := coalesce((run_phase('prune-flows', null, array_remove(array[task], null)))[1], 0);
  return json_build_object('next', task + (deleted = 0)::integer, 'deleted', deleted);
end $$;
