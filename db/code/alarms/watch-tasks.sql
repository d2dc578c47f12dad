-- The schedules' rule: a time that a clock change skips comes at the change, and one that it repeats, the first time.
-- PostgreSQL reads both as the later instant, so near a change the minutes before that are searched.
create function first_reached(wall_time timestamp, zone text) returns timestamptz language sql stable
return (
  select case when timezone(zone, latest) - timezone(zone, latest - interval '2 hours') = interval '2 hours' then latest
    else (select min(instant) from generate_series(latest - interval '2 hours', latest, '1 minute') instant
          where timezone(zone, instant) >= wall_time) end
  from timezone(zone, wall_time) latest);

create function next_deadline(after timestamptz, time_of_day time, zone text) returns timestamptz language sql stable
return (
  select min(instant) from generate_series(0, 2) days, first_reached((after at time zone zone)::date + days + time_of_day, zone) instant
  where instant > after);

create function deadline_rule(of_revision bigint, zone text) returns text language sql stable
return (select definition ->> 'deadline' || ' ' || zone from revisions where id = of_revision);

create function watch_deadline(of_task bigint, rule text, since timestamptz) returns void language sql
begin atomic
  insert into deadline_watch (task_id, rule, since, due_at)
  values (of_task, rule, since, next_deadline(since, split_part(rule, ' ', 1)::time, split_part(rule, ' ', 2)));
end;

create function watch_new_tasks() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  perform watch_deadline(id, rule, precise_clock()) from added, deadline_rule(revision_id, timezone) rule where rule is not null;
  return null;
end $$;

create trigger watch_inserted after insert on tasks referencing new table as added
  for each statement execute function watch_new_tasks();

create function watch_changed_task() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
declare
  rule text;
begin
  if new.revision_id <> old.revision_id then
    rule := deadline_rule(new.revision_id, new.timezone);
    if rule is not null and rule is distinct from deadline_rule(old.revision_id, old.timezone) then
      perform watch_deadline(new.id, rule, precise_clock());
    end if;
  end if;
  if new.error is not null and old.error is null then
    insert into alarm_events (action, task_id, kind, message) values ('raise', new.id, 'unusable', new.error);
  elsif new.error is null and old.error is not null then
    insert into alarm_events (action, task_id, kind, message) values ('clear', new.id, 'unusable', 'It was mended and saved.');
  end if;
  if (new.suspended_at is null) = (old.suspended_at is null) then return null; end if;
  if new.group_name = system_group() then
    insert into alarm_events (action, kind, target, message) values (
      case when new.suspended_at is null then 'clear' else 'raise' end, 'system-paused', new.name,
      case when new.suspended_at is null then 'It is active again.'
        else concat('Suspended by ', new.suspended_by, coalesce(': ' || new.suspended_reason, '.')) end);
  elsif new.suspended_while_active then
    insert into suspension_watch values (new.id, new.suspended_at);
  elsif old.suspended_while_active and old.suspended_at <= precise_clock() - setting_duration('suspendedFor', interval '24 hours')
    or exists (select from alarms where task_id = new.id and topic = 'suspended' and resolved_at is null) then
    insert into alarm_events (action, task_id, kind, message) values ('clear', new.id, 'suspended', format('Activated by %s.', actor()));
  end if;
  return null;
end $$;

create trigger watch_updated after update of revision_id, error, suspended_at on tasks
  for each row execute function watch_changed_task();

create function watch_deleted_tasks() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  insert into alarm_events (action, task_id, message)
  select 'drop', t.id, 'The task was deleted.' from removed t where exists (select from alarms where task_id = t.id and resolved_at is null);
  return null;
end $$;

create trigger watch_deleted after delete on tasks referencing old table as removed
  for each statement execute function watch_deleted_tasks();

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
    insert into alarm_events (action, task_id, kind, message) values ('clear', task.id, 'deadline', 'It is done now.');
  end if;
  return true;
end $$;

-- Returns whether there may be more.
create function watch_deadlines(now timestamptz) returns boolean language plpgsql as $$
declare
  watch deadline_watch;
  task tasks;
  judged integer := 0;
begin
  for watch in select * from deadline_watch where due_at <= now order by due_at limit 500 loop
    select * into task from tasks where id = watch.task_id;
    if deadline_rule(task.revision_id, task.timezone) = watch.rule
      and not exists (select from deadline_watch where task_id = watch.task_id and id > watch.id)
    then
      continue when task.status in ('active', 'inactive') and not judge_deadline(task, watch);
      -- Of the deadlines that passed with no Doer, the first and the latest are judged.
      perform watch_deadline(task.id, watch.rule, greatest(watch.due_at, now - interval '24 hours'));
    end if;
    delete from deadline_watch where id = watch.id;
    judged := judged + 1;
  end loop;
  return judged = 500;
end $$;

create function watch_suspensions(now timestamptz) returns void language plpgsql as $$
begin
  with due as (
    delete from suspension_watch where suspended_at <= now - setting_duration('suspendedFor', interval '24 hours') returning *
  )
  insert into alarm_events (action, task_id, kind, message)
  select 'raise', t.id, 'suspended', concat('Suspended by ', t.suspended_by, ' at ',
    to_char(local_time(t.suspended_at, t.timezone), 'YYYY-MM-DD HH24:MI:SS'), ' ', t.timezone, coalesce(': ' || t.suspended_reason, '.'))
  from due join tasks t on t.id = due.task_id and t.suspended_at = due.suspended_at;
end $$;

-- A run that is making up for lost time is expected to be behind.
create function watch_waiting_runs(now timestamptz) returns void language plpgsql as $$
begin
  insert into alarm_events (action, task_id, kind, target, run_id, planned_at, business_date, message)
  select 'raise', l.task_id, 'waiting', l.target, l.id, l.planned_at, l.business_date, (select message from live_run_rows where id = l.id)
  from (select * from live_runs where state = 'waiting' and hold is null and due_at <= now
        union all select * from live_runs where hold is not null) l
  where l.following_at <= now and l.attempt = 1 and not l.catching_up and l.group_name <> system_group()
    and (select true from alarm_runs where run_id = l.id and topic = 'waiting') is null
    and (select true from alarm_events where task_id = l.task_id and run_id = l.id limit 1) is null
    and (select true from maintenance_at(l.group_name, now) limit 1) is null
  limit 500;
end $$;

-- A Doer's one regular call about notices. It looks for what time alone has made due, and says what there is to send.
create function doer_watch(doer bigint) returns json language plpgsql security definer as $$
declare
  me doers;
  now timestamptz;
  more boolean;
begin
  perform require('doer');
  select * into me from doers where id = doer;
  if not found or (select paused_since is not null from installation) then return json_build_object('more', false, 'logAgents', '{}'::json); end if;
  lock table watch_turn in exclusive mode;
  now := precise_clock();
  more := watch_deadlines(now);
  perform watch_suspensions(now), watch_waiting_runs(now), remind_and_calm(now);
  if exists (select from alarm_events) then
    perform take_turn();
    more := fold_alarm_events(100) or more;
  end if;
  return json_build_object(
    'more', more,
    'sendInMs', (select to_ms(min(due_at)) - to_ms(now) from deliveries_for(me, now)),
    'logAgents', (
      select coalesce(jsonb_object_agg(log_agent_key(a), a), '{}') from log_agents() a
      where (select coalesce(claimed_until <= now, true) from log_queue where agent = log_agent_key(a) order by id limit 1)
        and coalesce(lower(a ->> 'runOn') = any (me.tags), true)));
end $$;

-- Tells of an outage of the database that has just ended.
create function doer_report_outage(doer bigint, since double precision, label text, cause text) returns void
language plpgsql security definer as $$
begin
  perform require('doer');
  insert into alarm_events (action, kind, target, planned_at, doer, message)
  values ('past', 'database', label, from_ms(since), (select name from doers where id = doer), cause);
end $$;
