-- Raises the alarm if the run that was due between two deadlines was not done by the second.
-- Returns false if that cannot be known yet, because a Doer is still catching up.
create function judge_deadline(task tasks, watch deadline_watch) returns boolean language plpgsql as $$
declare
  sources bigint[] := scheduled_sources(task.id);
  due record;
  done_at timestamptz;
  run record;
begin
  if exists (select from plans where task_id = any (sources) and closed_at is null and (stale or next_at < watch.due_at)) then return false; end if;
  if sources = '{}' then
    -- Nothing in Belfry starts it, so something outside is expected to, between each deadline and the next.
    select watch.since as planned_at, local_time(watch.due_at, task.timezone)::date as business_date into due;
  else
    select min(r.planned_at) as planned_at, max(r.business_date) as business_date into due
    from unnest(sources) source, latest_run(source, watch.due_at - interval '1 ms', true) r
    having count(r.planned_at) = cardinality(sources) and min(r.business_date) = max(r.business_date)
      and max(greatest(r.planned_at, (select last_planned_at from runs where task_id = source and planned_at = r.planned_at limit 1)))
        >= watch.due_at - interval '24 hours';
    if not found then return true; end if;
  end if;

  select min(case when count = 1 then ended_at else planned_at end) into done_at from runs
  where task_id = task.id and planned_at >= due.planned_at and (sources = '{}' or business_date = due.business_date)
    and status = 'done' and is_done(task.id, nominal_at);
  if done_at <= watch.due_at then return true; end if;

  select * into run from (
    select id, planned_at, business_date, status, doer, message from live_run_rows where task_id = task.id
    union all
    (select id, planned_at, business_date, status, doer collate "default", message from runs where task_id = task.id order by planned_at desc limit 1)
  ) r where planned_at >= due.planned_at and planned_at < watch.due_at order by planned_at desc limit 1;
  insert into alarm_events (action, task_id, kind, run_id, planned_at, business_date, doer, message)
  values ('raise', task.id, 'deadline', run.id, run.planned_at, least(due.business_date, run.business_date), run.doer,
    concat_ws(' ', format('It was to be done by %s.', split_part(watch.rule, ' ', 1)), case
      when run.id is null then concat_ws(' ', 'It has not started.', unmet_dependencies(task.id, watch.due_at))
      when run.status in ('started', 'overdue') then format('Run %s is still running.', run.id)
      when run.status = 'done' then format('Run %s was done too late.', run.id)
      else concat_ws(' ', format('Run %s %s.', run.id, case run.status when 'waiting' then 'has not started' else 'ended as ' || run.status end), run.message) end));
  if done_at is not null then
    insert into alarm_events (action, task_id, kind, business_date, message)
    values ('clear', task.id, 'deadline', least(due.business_date, run.business_date), 'It is done now.');
  end if;
  return true;
end $$;
