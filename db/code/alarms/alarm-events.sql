-- Whatever causes or ends an alarm only inserts an event, so it waits for nobody.

-- Kinds of one topic continue each other's streak.
create function topic_of(kind text) returns text language sql immutable
return case
  when kind in ('error', 'killed', 'lost') then 'failed'
  when kind in ('missed', 'skipped', 'expired', 'unplanned') then 'not-run'
  else kind end;

-- What a person did on purpose raises no alarm, and nor does a system task's time that passed with no Doer.
-- An overload has one alert for all that it passes over.
create function is_alarming(run runs) returns boolean language sql immutable
return coalesce(case run.status
  -- A flow's failure is its step's, which has the alarm.
  when 'error' then run.cause is distinct from 'steps'
  when 'expired' then true
  when 'killed' then run.cause in ('time-limit', 'doer-died')
  when 'lost' then run.cause in ('silence', 'doer-died')
  when 'missed' then run.group_name <> system_group() and run.cause is distinct from 'overload'
  when 'skipped' then run.cause = 'overlap' and run.group_name <> system_group() end, false);

-- Raises an alert unless it is open, or clears it if it is.
-- For conditions, which are checked again and again.
create function set_alert(of_kind text, about text, holds boolean, words text) returns void
language plpgsql as $$
declare
  is_open boolean := coalesce(
    (select action = 'raise' from alarm_events
     where task_id = 0 and kind = of_kind and target = about order by id desc limit 1),
    exists (
      select from alarms
      where task_id = 0 and topic = of_kind and target = about
        and resolved_at is null and well_since is null));
begin
  if holds = is_open then return; end if;
  insert into alarm_events (action, kind, target, message)
  values (case when holds then 'raise' else 'clear' end, of_kind, about, words);
end $$;

-- Called with every run that ends, or ends anew. While nothing is wrong anywhere, it writes nothing.
create function note_endings(ended runs[]) returns void language plpgsql as $$
begin
  if exists (select from unnest(ended) r where r.status <> 'done' or r.was_overdue) then
    insert into alarm_events (
      action, task_id, kind, target, run_id, planned_at, first_business_date, business_date,
      doer, message, count)
    select 'raise', r.task_id, k.kind, r.target,
      -- Times that were added to an earlier record have no run of their own.
      coalesce(
        (select id from runs where id = r.id),
        (select id from runs where task_id = r.task_id and target = r.target and planned_at <= r.planned_at
         order by planned_at desc, id desc limit 1)),
      coalesce(r.last_planned_at, r.planned_at), r.business_date,
      coalesce(r.last_business_date, r.business_date),
      r.doer, case when k.kind = r.status then r.message end, r.count
    from unnest(ended) r
    cross join unnest(array[
      case when r.was_overdue then 'overdue' end,
      case when is_alarming(r) then r.status end]) k (kind)
    where k.kind is not null;
  end if;
  if exists (select from alarm_events)
    or exists (select from alarms where task_id > 0 and resolved_at is null)
  then
    insert into alarm_events (action, task_id, kind, target, run_id, planned_at, business_date, message)
    select 'ended', r.task_id, r.status, r.target, r.id, r.planned_at, r.business_date,
      case when r.cause = 'marked' then r.message end
    from unnest(ended) r
    -- With `exists`, the planner may read both tables whole. This probes their indexes for each run.
    -- Only what may end an alarm is an event, or a frequent task would make them faster than they are folded.
    where (
      select true from alarms
      where task_id = r.task_id and resolved_at is null and well_since is null
        and (r.status = 'done' or topic in ('overdue', 'waiting'))
      union all
      select true from alarm_events where task_id = r.task_id and action = 'raise' limit 1);
  end if;
end $$;

create function note_overdue() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  insert into alarm_events (action, task_id, kind, target, run_id, planned_at, business_date, doer)
  values ('raise', new.task_id, 'overdue', new.target, new.id, new.planned_at, new.business_date,
    (select name from doers where id = coalesce(new.doer_id, old.doer_id)));
  return null;
end $$;

create trigger note_overdue after update of was_overdue on live_runs
  for each row when (new.was_overdue and not old.was_overdue) execute function note_overdue();
