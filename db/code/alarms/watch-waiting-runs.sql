create function raise_waiting_alarms(run_ids bigint[]) returns void language plpgsql as $$
begin
  insert into alarm_events (action, task_id, kind, target, run_id, planned_at, business_date, message)
  select 'raise', l.task_id, 'waiting', l.target, l.id, l.planned_at, l.business_date,
    (select message from live_run_rows where id = l.id)
  from live_runs l where l.id = any (run_ids) order by l.id;
end $$;

-- The runs that still wait at their task's next time, or after `waitingFor`, whatever they wait for.
create function runs_left_behind(now timestamptz) returns setof live_runs language sql stable as $$
  select l.*
  -- Each part has an index of its own.
  from (select * from live_runs where state = 'waiting' and hold is null and due_at <= now
        union all select * from live_runs where hold is not null
        union all
        select * from live_runs where state = 'staged' and batch_id is null and step_id is not null) l
  -- A run that is making up for lost time is expected to be behind.
  where not (l.catching_up and l.hold is not null) and (
    l.following_at <= now and l.attempt = 1 and not l.catching_up
      -- An overload has one alert for these, and takes a moment to be found.
      and l.planned_at <= now - interval '3 seconds'
      and not is_paced(period_of_run(l), (select paced_period()))
    -- A step that holds its run back is watched itself.
    or l.hold is distinct from 'step' and l.due_at <= now - (select longest_quiet_wait()))
$$;

create function watch_waiting_runs(me doers, now timestamptz) returns void language plpgsql as $$
begin
  perform run_phase('watch-waiting', me, array(
    select l.id
    from (select id, task_id, group_name from runs_left_behind(now)
          union select id, task_id, group_name from runs_stalled_on_doers(now)
          union select id, task_id, group_name from runs_stalled_on_runs(now)) l
    where l.group_name <> system_group()
      and l.id <> all ((select resting_items('watch-waiting'))::bigint[])
      -- With `not exists`, the planner may read these tables whole. This probes their indexes for each run.
      and (select true from alarm_runs where run_id = l.id and topic = 'waiting') is null
      and (
        select true from alarm_events where task_id = l.task_id and run_id = l.id and kind = 'waiting' limit 1
      ) is null
      and (select true from maintenance_at(l.group_name, now) limit 1) is null
    limit 500));
end $$;
