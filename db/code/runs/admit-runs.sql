-- The live run of the same task and target that `run` may not overlap, if there is one.
create function run_ahead_of(run live_runs) returns live_runs language plpgsql as $$
declare
  ahead live_runs;
begin
  select * into ahead from live_runs o
  where o.task_id = run.task_id and o.target = run.target and o.id <> run.id
    and (o.state <> 'staged' or o.batch_id is not null)
    and (o.hold is distinct from 'earlier' or run.state = 'staged' or (o.planned_at, o.id) < (run.planned_at, run.id))
  order by o.planned_at, o.id limit 1;
  return ahead;
end $$;

-- What becomes of a due run that no Doer has taken note of: null while it may still run.
-- `present_since` is since when a Doer that may run it has been there. It holds no subquery, so it is inlined.
create function passed_over(run live_runs, revision revisions, in_maintenance boolean, present_since timestamptz, now timestamptz)
returns text language sql stable
return case
  when run.trigger in ('schedule', 'dependency') and in_maintenance then 'skipped'
  when run.trigger = 'schedule' and revision.missed = 'run-all' then null
  when run.planned_at < now - revision.missed_after and (run.trigger <> 'schedule' or revision.missed = 'report') then 'missed'
  when run.following_at <= now and run.planned_at < greatest(present_since, now - revision.missed_after) then 'missed'
end;

create function pass_over(ids bigint[]) returns void language plpgsql as $$
begin
  perform end_runs(array(
    select case when w.id is null then ending(l.id, 'missed', null, missed_message())
      else ending(l.id, 'skipped', 'maintenance', maintenance_message(w.id), w.id) end
    from live_runs l left join lateral (
      select id from maintenance_at(l.group_name, l.planned_at) where l.trigger in ('schedule', 'dependency') limit 1) w on true
    where l.id = any (ids)));
end $$;

-- Applies the overlap policy and `after` to one run, which may have company.
create function admit_run(run live_runs, present_since timestamptz, now timestamptz) returns void language plpgsql as $$
declare
  revision revisions;
  ahead live_runs;
  policy text;
  reason text;
begin
  select * into revision from revisions where id = run.revision_id;
  run.catching_up := run.trigger = 'schedule' and revision.missed = 'run-all'
    and run.planned_at < greatest(present_since, now - revision.missed_after);
  if revision.overlap <> 'parallel' or run.catching_up then ahead := run_ahead_of(run); end if;
  policy := case
    when ahead.id is null then 'parallel'
    when run.catching_up or revision.overlap = 'skip' and (ahead.catching_up or ahead.planned_at > now or run.trigger in ('request', 'rerun'))
      then 'queue'
    else revision.overlap end;

  if policy = 'skip' then
    perform end_runs(array[ending(run.id, 'skipped', 'overlap', format('Run %s was still live.', ahead.id))]);
    return;
  elsif policy = 'replace' then
    perform end_runs(array(
      select ending(id, 'skipped', 'overlap', 'A later run replaced it while it waited.') from live_runs
      where task_id = run.task_id and target = run.target and state = 'waiting' for update skip locked));
    update live_runs set killed_by = '' where id = any (array(
      select id from live_runs where task_id = run.task_id and target = run.target and killed_by is null
        and (state = 'started' or batch_id is not null and planned_at <= now) for update skip locked));
    if found then perform wake_doers('work'); elsif run_ahead_of(run) is null then policy := 'parallel'; end if;
  end if;

  if policy = 'parallel' and revision.has_after and run.trigger = 'schedule' then
    reason := unmet_dependencies(run.task_id, run.planned_at);
  end if;
  update live_runs set state = 'waiting', catching_up = run.catching_up, hold_reason = reason,
    hold = case when policy <> 'parallel' then 'earlier' when reason is not null then 'dependency' end,
    due_at = now + (due_at - planned_at), expires_at = now + (due_at - planned_at) + revision.start_within
  where id = run.id;
end $$;

-- Takes note of the due runs that this Doer may run, whether or not it has a slot for them.
create function admit_runs(me doers, now timestamptz) returns boolean language plpgsql as $$
declare
  passed bigint[];
  alone bigint[];
  others bigint[];
  shared_tasks bigint[];
  run live_runs;
begin
  select array_agg(id) filter (where verdict is not null), array_agg(id) filter (where verdict is null and is_alone),
    array_agg(id order by planned_at, id) filter (where verdict is null and not is_alone),
    array_agg(task_id) filter (where verdict is null and not is_alone and overlap <> 'parallel')
  into passed, alone, others, shared_tasks
  from (
    select l.id, l.task_id, l.planned_at, r.overlap,
      passed_over(l, r, exists (select from maintenance_at(l.group_name, l.planned_at)), me.steady_since, now) as verdict,
      not r.has_after and r.missed <> 'run-all' and (r.overlap = 'parallel' or (
        select true from live_runs o where o.task_id = l.task_id and o.target = l.target and o.id <> l.id
          and (o.state <> 'staged' or o.batch_id is not null or o.planned_at <= l.planned_at) limit 1) is null) as is_alone
    from live_runs l cross join lateral (select * from revisions where id = l.revision_id offset 0) r
    where l.state = 'staged' and l.batch_id is null and l.planned_at <= now and may_run(me, l.run_on, l.needs_key, l.request_id)
    order by l.planned_at, l.id limit 1000 for update of l skip locked
  ) due;

  if passed is not null then perform pass_over(passed); end if;
  if alone is not null then
    update live_runs l set state = 'waiting', due_at = now + (due_at - planned_at),
      expires_at = now + (due_at - planned_at) + (select start_within from revisions where id = l.revision_id)
    where id = any (alone);
  end if;
  if others is not null then
    perform unbatch_runs(shared_tasks, wait_for_rows => false);
    for run in select * from live_runs where id = any (others) order by planned_at, id loop
      perform admit_run(run, me.steady_since, now);
    end loop;
  end if;
  return coalesce(passed, alone, others) is not null;
end $$;

-- Frees the held runs whose reason to wait has gone. `task_ids` narrows it to queues that may have moved.
create function review_holds(task_ids bigint[]) returns boolean language plpgsql as $$
declare
  run live_runs;
  reason text;
  freed boolean := false;
begin
  perform start_dependents();
  for run in
    select * from live_runs where id = any (array(
      select distinct on (task_id, target) id from (select * from live_runs where hold = 'earlier' offset 0) queued
      where task_ids is null or task_id = any (task_ids) order by task_id, target, planned_at, id
    ) || array(select id from live_runs where hold = 'dependency')) for update skip locked
  loop
    continue when run.hold = 'earlier' and (run_ahead_of(run)).id is not null
      and (run.catching_up or (select overlap from revisions where id = run.revision_id) <> 'parallel');
    reason := case when run.trigger = 'schedule' then unmet_dependencies(run.task_id, run.planned_at) end;
    continue when reason = run.hold_reason;
    update live_runs set hold = case when reason is not null then 'dependency' end, hold_reason = reason where id = run.id;
    freed := true;
  end loop;
  return freed;
end $$;

-- Starts up to `most` waiting runs on this Doer, oldest first.
create function claim_runs(me doers, most integer, now timestamptz) returns live_runs[] language plpgsql as $$
declare
  claimed live_runs[];
begin
  with free as materialized (
    select id, due_at, lock_name from live_runs l
    where state = 'waiting' and hold is null and due_at <= now and may_run(me, run_on, needs_key, request_id)
      and (expires_at is null or expires_at > now)
      and (lock_name is null or (select true from held_locks where name = l.lock_name) is null)
      and (trigger in ('request', 'rerun') or (select true from maintenance_at(group_name, now) limit 1) is null)
    order by due_at, id limit most for update skip locked
  ), locked as (
    insert into held_locks select distinct on (lock_name) lock_name, id from free where lock_name is not null
    order by lock_name, due_at, id returning run_id
  ), started as (
    update live_runs l set state = 'started', doer_id = me.id, expires_at = null
    where id = any (array(select id from free where lock_name is null union all select run_id from locked))
    returning l
  )
  select array_agg(l order by (l).due_at, (l).id) into claimed from started;
  return claimed;
end $$;
