-- A task was suspended or activated.
create function note_suspension(old tasks, new tasks) returns void language plpgsql as $$
begin
  if new.group_name = system_group() then
    insert into alarm_events (action, kind, target, message)
    values (case when new.suspended_at is null then 'clear' else 'raise' end, 'system-paused', new.name,
      case when new.suspended_at is null then 'It is active again.'
        else concat('Suspended by ', new.suspended_by, coalesce(': ' || new.suspended_reason, '.')) end);
  elsif new.suspended_while_active then
    insert into suspension_watch (task_id, suspended_at) values (new.id, new.suspended_at);
  elsif old.suspended_while_active and old.suspended_at <= precise_clock() - longest_quiet_suspension()
    or exists (select from alarms where task_id = new.id and topic = 'suspended' and resolved_at is null)
  then
    insert into alarm_events (action, task_id, kind, message)
    values ('clear', new.id, 'suspended', format('Activated by %s.', actor()));
  end if;
end $$;

create function raise_suspension_alarms(task_ids bigint[]) returns void language plpgsql as $$
declare
  cutoff timestamptz := precise_clock() - longest_quiet_suspension();
begin
  with due as (
    delete from suspension_watch where suspended_at <= cutoff and task_id = any (task_ids) returning *
  )
  insert into alarm_events (action, task_id, kind, message)
  select 'raise', t.id, 'suspended', format('Suspended by %s at %s %s%s',
    t.suspended_by, to_char(local_time(t.suspended_at, t.timezone), 'YYYY-MM-DD HH24:MI:SS'), t.timezone,
    coalesce(': ' || t.suspended_reason, '.'))
  from due join tasks t on t.id = due.task_id and t.suspended_at = due.suspended_at;
end $$;

create function watch_suspensions(me doers, now timestamptz) returns void language plpgsql as $$
begin
  perform run_phase('watch-suspension', me, array(
    select distinct task_id from suspension_watch
    where suspended_at <= now - longest_quiet_suspension()
      and task_id <> all ((select resting_items('watch-suspension'))::bigint[])));
end $$;
