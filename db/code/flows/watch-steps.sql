-- A wait for something that is planned counts from that time.
create function time_to_alarm(step steps) returns timestamptz language plpgsql as $$
begin
  return greatest(clock(), step.not_before, (select max(expected_at) from step_needs where step_id = step.id))
    + longest_quiet_wait();
end $$;

create function raise_step_alarms(step_ids bigint[]) returns void language plpgsql as $$
begin
  with alarmed as (update steps set is_alarmed = true where id = any (step_ids) returning *)
  insert into alarm_events (action, task_id, kind, planned_at, business_date, message)
  select 'raise', task_id, 'waiting', planned_at, business_date, describe_step(id) ->> 'message'
  from alarmed order by business_date, id;
end $$;

create function watch_stalled_steps(me doers, now timestamptz) returns void language plpgsql as $$
declare
  due bigint[] := array(
    select id from steps
    where alarm_at <= now and not is_alarmed and id <> all ((select resting_items('watch-step'))::bigint[])
    limit 500);
begin
  if due <> '{}' and try_flow_turn() then perform run_phase('watch-step', me, due); end if;
end $$;

create function has_alarmed_step(of_task bigint) returns boolean language sql stable
return exists (select from steps where task_id = of_task and status in ('waiting', 'blocked') and is_alarmed);

-- A task has one alarm for all its waiting.
create function clear_wait_alarm(of_task bigint) returns void language plpgsql as $$
begin
  if has_alarmed_step(of_task) or exists (
    select from live_runs l
    where task_id = of_task and (select true from alarm_runs where run_id = l.id and topic = 'waiting')
  ) then
    return;
  end if;
  insert into alarm_events (action, task_id, kind, message)
  values ('clear', of_task, 'waiting', 'No step of it is stalled any more.');
end $$;

-- A date that a schedule does not have is quiet. One that a holiday took away is not.
create function alarm_if_holiday(step steps) returns void language plpgsql as $$
begin
  if step.mark = 'skip' or step.is_off_day or not exists (
    select from step_needs n
    where step_id = step.id and plan = 'holiday' and not is_optional and (awaited_step(n)).id is null
  ) then
    return;
  end if;
  insert into alarm_events (action, task_id, kind, planned_at, first_business_date, business_date, message)
  values (
    'raise', step.task_id, 'unplanned', step.planned_at, step.business_date, step.business_date,
    describe_step(step.id) ->> 'message');
end $$;
