-- A failure belongs to its business date.

create function is_dated_topic(topic text) returns boolean language sql immutable
return topic in ('failed', 'not-run', 'deadline');

-- Whether two of a task's latest planned times, or its latest and its next, share a date.
-- Several are read, because the last time of one day is followed by the first of another.
create function is_scheduled_more_than_daily(of_task bigint) returns boolean language plpgsql stable as $$
declare
  task record;
  later record;
  earlier record;
begin
  select t.timezone, r.definition -> 'schedule' as schedule into task
  from tasks t join revisions r on r.id = t.revision_id where t.id = of_task;
  if task.schedule is null then return false; end if;
  if exists (
    select from live_runs where task_id = of_task
      and local_time(following_at, task.timezone)::date = local_time(planned_at, task.timezone)::date)
  then
    return true;
  end if;

  select coalesce(min(next_at), 'infinity') as planned_at,
    local_time(min(next_at), task.timezone)::date as business_date
  into later
  from plans where task_id = of_task and closed_at is null and not stale;
  for steps_back in 1..4 loop
    select r.planned_at, r.business_date, coalesce(r.last_business_date, r.business_date) as last_date,
      -- The targets of one fan-out are counted apart, so a count is one of times.
      r.count, (select definition -> 'schedule' from revisions where id = r.revision_id) as schedule
    into earlier from runs r
    where r.task_id = of_task and r.trigger = 'schedule' and r.planned_at < later.planned_at
    order by r.planned_at desc limit 1;
    exit when earlier.schedule is distinct from task.schedule;
    if earlier.last_date = later.business_date
      or earlier.count > earlier.last_date - earlier.business_date + 1
    then
      return true;
    end if;
    select earlier.planned_at, earlier.business_date into later;
  end loop;
  return false;
end $$;

-- A follower runs again on a date only when all its starters have.
create function is_planned_more_than_daily(of_task bigint) returns boolean language sql stable
return coalesce((select bool_and(is_scheduled_more_than_daily(id)) from scheduled_starters(of_task)), false);

-- Whether a run is one that raised an alarm, or a rerun of one at any remove.
create function descends_from_alarm(of_run bigint, alarm alarms) returns boolean language plpgsql stable as $$
begin
  while of_run is not null loop
    if exists (select from alarm_runs where run_id = of_run and alarm_id = alarm.id) then return true; end if;
    of_run := (select rerun_of from runs where id = of_run);
  end loop;
  return false;
end $$;

-- Notes that a done run made up for one date of a counted record. Returns whether none is left.
create function make_up_date(alarm alarms, done alarm_events) returns boolean language plpgsql as $$
declare
  -- A record names only its first and last dates. One between may be a weekend, which makes up for nothing.
  is_known_to_count boolean := done.business_date in (alarm.first_business_date, alarm.business_date)
    or alarm.date_count = alarm.business_date - alarm.first_business_date + 1;
begin
  if done.business_date not between alarm.first_business_date and alarm.business_date
    or done.business_date = any (alarm.dates_made_up)
    or not (is_known_to_count or descends_from_alarm(done.run_id, alarm))
  then
    return false;
  end if;
  update alarms set dates_made_up = dates_made_up || done.business_date where id = alarm.id;
  return cardinality(alarm.dates_made_up) + 1 >= alarm.date_count;
end $$;
