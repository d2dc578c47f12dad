create function has_done_run(of_task bigint, for_date date, since timestamptz) returns boolean language sql
return exists (
  select from runs where task_id = of_task and planned_at >= since and business_date = for_date
    and status = 'done' and is_done(of_task, nominal_at));

-- A task's latest run at or before an instant, whatever became of it.
create function latest_run(of_task bigint, instant timestamptz, planned_only boolean,
  out nominal_at timestamptz, out planned_at timestamptz, out business_date date) language sql
begin atomic
  select r.nominal_at, r.planned_at, r.business_date from (
    (select nominal_at, planned_at, business_date from live_runs
     where task_id = of_task and planned_at <= instant and (trigger = 'schedule' or not planned_only))
    union all
    (select nominal_at, planned_at, coalesce(last_business_date, business_date) from runs
     where task_id = of_task and planned_at <= instant and (trigger = 'schedule' or not planned_only)
     order by planned_at desc limit 1)
  ) r order by r.planned_at desc limit 1;
end;

-- A task without a schedule takes its times from the scheduled tasks that it comes after.
create function scheduled_sources(of_task bigint) returns bigint[] language plpgsql as $$
begin
  return array(
    with recursive upstream (id, scheduled) as (
      select t.id, r.scheduled from tasks t join revisions r on r.id = t.revision_id where t.id = of_task
      union
      select t.id, r.scheduled from upstream u join task_links l on l.task_id = u.id and l.kind = 'after'
      join tasks t on t.id = l.needs_id join revisions r on r.id = t.revision_id where not u.scheduled)
    select id from upstream where scheduled);
end $$;

-- Whether a run planned at `instant` may count an awaited task as done.
create function is_satisfied(awaited bigint, instant timestamptz) returns boolean language plpgsql as $$
declare
  sources bigint[] := scheduled_sources(awaited);
  latest record;
begin
  if sources = '{}' then
    latest := latest_run(awaited, instant, false);
    return is_done(awaited, latest.nominal_at)
      or exists (select from runs where task_id = awaited and planned_at > instant and status = 'done' and is_done(awaited, nominal_at));
  end if;
  if exists (select from plans where task_id = any (sources) and closed_at is null and (stale or next_at <= instant)) then
    return false;
  end if;
  select r.* into latest from unnest(sources) source, latest_run(source, instant, true) r
  where r.planned_at is not null order by r.planned_at desc limit 1;
  if not found then return true; end if;
  -- A rerun or a run on request for the same business date makes up for one that failed.
  return has_done_run(awaited, latest.business_date, latest.planned_at);
end $$;

-- What a planned run still waits for, or null.
create function unmet_dependencies(of_task bigint, instant timestamptz) returns text language plpgsql as $$
begin
  return (
    select 'Waiting for ' || string_agg(format('"%s"', t.name), ', ' order by t.name) || ' to be done.'
    from task_links l join tasks t on t.id = l.needs_id
    where l.task_id = of_task and l.kind = 'after' and not is_satisfied(l.needs_id, instant));
end $$;

-- Starts the tasks that have a mark from everything they come after, and uses those marks up.
create function start_dependents() returns void language plpgsql as $$
declare
  marked record;
  task tasks;
begin
  for marked in select distinct task_id, business_date from dependency_marks where fresh loop
    select * into task from tasks where id = marked.task_id for share skip locked;
    continue when not found;
    if exists (
      select from task_links l where l.task_id = task.id and l.kind = 'after' and not exists (
        select from dependency_marks m where m.task_id = task.id and m.business_date = marked.business_date and m.needs_id = l.needs_id))
    then
      update dependency_marks set fresh = false where task_id = task.id and business_date = marked.business_date and fresh;
    else
      delete from dependency_marks where task_id = task.id and business_date = marked.business_date;
      if task.status = 'inactive' and exists (select from task_links where task_id = task.id and kind = 'after') then
        perform create_unplanned_run(task, 'dependency', marked.business_date);
      end if;
    end if;
  end loop;
end $$;
