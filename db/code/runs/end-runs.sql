create type run_ending as (
  id bigint,
  status text,
  cause text,
  message text,
  exit_code bigint,
  started_at timestamptz,
  ended_at timestamptz,
  doer_id bigint,
  doer text,
  report jsonb,
  was_overdue boolean,
  maintenance_id bigint
);

-- The ending of a run for which no Doer has a result.
create function ending(id bigint, status text, cause text, message text, maintenance_id bigint default null)
returns run_ending language sql volatile
return (id, status, cause, message, null, null, precise_clock(), null, null, null, false, maintenance_id)::run_ending;

-- Adds missed, skipped and idle times to history. Those that follow a like record only add to its count.
create function count_planned_times(records runs[]) returns void language plpgsql as $$
begin
  with spans as (
    select (array_agg(r order by r.planned_at))[1] as first, sum(r.count) as count, max(r.ended_at) as ended_at,
      max(coalesce(r.last_planned_at, r.planned_at)) as last_planned_at,
      max(coalesce(r.last_nominal_at, r.nominal_at)) as last_nominal_at,
      max(coalesce(r.last_business_date, r.business_date)) as last_business_date
    from unnest(records) r
    group by r.task_id, r.target, r.status, r.cause, r.message, r.maintenance_id
  ), matched as materialized (
    select s.*, (
      select l.id from (
        select * from runs where task_id = (s.first).task_id and target = (s.first).target
        order by planned_at desc, id desc limit 1) l
      where (l.trigger, l.status, l.cause, l.message, l.maintenance_id, l.group_name) is not distinct from
          ('schedule', (s.first).status, (s.first).cause, (s.first).message, (s.first).maintenance_id, (s.first).group_name)
        and l.planned_at <= (s.first).planned_at and l.ended_at > s.ended_at - interval '1 hour'
        and (l.status <> 'done' or l.business_date = s.last_business_date)
        and (select true from runs where id = l.id and status = l.status and cause is not distinct from l.cause for update skip locked)
    ) as earlier_id
    from spans s
  ), extended as (
    update runs r set count = r.count + m.count, ended_at = m.ended_at,
      last_planned_at = greatest(r.last_planned_at, m.last_planned_at),
      last_nominal_at = greatest(r.last_nominal_at, m.last_nominal_at),
      last_business_date = greatest(r.last_business_date, m.last_business_date)
    from matched m where r.id = any (array[m.earlier_id])
  )
  insert into runs
  select r.* from matched m, jsonb_populate_record(m.first, case when m.count = 1 then '{}' else jsonb_build_object(
    'count', m.count, 'ended_at', m.ended_at, 'last_planned_at', m.last_planned_at,
    'last_nominal_at', m.last_nominal_at, 'last_business_date', m.last_business_date) end) r
  where m.earlier_id is null
  on conflict do nothing;

  delete from run_output o where o.run_id = any (array(
    select r.id from unnest(records) r where r.cause = 'idle' and (select count from runs where id = r.id) is null));
  insert into run_counts
  select date_trunc('hour', planned_at, 'UTC'), group_name, coalesce(doer, ''), status, sum(count)
  from unnest(records) group by 1, 2, 3, 4;
  perform record_endings(records);
end $$;

-- Whether every target of a task's run at one nominal time is done, at the first try or by a rerun.
create function is_done(of_task bigint, nominal timestamptz) returns boolean language plpgsql as $$
begin
  return coalesce((
    select bool_and(done) and not exists (select from live_runs where task_id = of_task and nominal_at = nominal)
    from (select bool_or(status = 'done') as done, target, count(*) over () as targets
          from runs where task_id = of_task and nominal_at = nominal group by target) each_target
    -- A missed fan-out is recorded without a target, and its rerun has them all.
    where target <> '' or targets = 1 or done
  ), false);
end $$;

create type done_run as (task_id bigint, nominal_at timestamptz, business_date date, target text);

-- Tells the tasks without a schedule that come after these.
create function mark_dependents(done done_run[]) returns void language plpgsql as $$
begin
  insert into dependency_marks (task_id, business_date, needs_id)
  select distinct t.id, d.business_date, d.task_id
  from unnest(done) d
  cross join lateral (select task_id from task_links where needs_id = d.task_id and kind = 'after' offset 0) l
  cross join lateral (select id, status, revision_id from tasks where id = l.task_id offset 0) t
  where t.status = 'inactive' and not (select scheduled from revisions where id = t.revision_id)
    and (d.target = '' or is_done(d.task_id, d.nominal_at));
end $$;

-- Moves runs, which the caller has locked, to history. Every ending passes through here.
create function end_runs(endings run_ending[]) returns void language plpgsql set enable_seqscan = off as $$
declare
  counted runs[];
  followed done_run[];
  unlocked bigint[];
  listed runs[];
  starts timestamptz[];
begin
  if coalesce(cardinality(endings), 0) = 0 then return; end if;
  with ended as (
    delete from live_runs l using unnest(endings) e where l.id = any (array[e.id])
    returning l.lock_name, case when l.attempt_started_at is null then e.started_at end as unlogged_start,
      l.trigger = 'schedule' and l.attempt = 1
        and (e.status in ('missed', 'skipped') or e.cause is not distinct from 'idle' and not e.was_overdue) as countable,
      (l.id, l.task_id, l.revision_id, l.group_name, l.trigger, l.request_id, l.nominal_at, l.planned_at,
       l.business_date, l.target, e.status, e.cause, e.message, e.exit_code, coalesce(l.started_at, e.started_at),
       e.ended_at, coalesce(e.doer_id, l.doer_id), coalesce(e.doer, (select name from doers where id = l.doer_id)),
       l.attempt, l.earlier_attempts, l.was_overdue or e.was_overdue, l.requested_by, l.rerun_of,
       coalesce(e.report, l.report), e.maintenance_id, 1, null, null, null)::runs as run
  ), recorded as (
    insert into runs select (run).* from ended where not countable
  ), tallied as (
    insert into run_counts
    select date_trunc('hour', (run).planned_at, 'UTC'), (run).group_name, coalesce((run).doer, ''), (run).status, count(*)
    from ended where not countable group by 1, 2, 3, 4
  )
  select array_agg(run) filter (where countable),
    array_agg(((run).task_id, (run).nominal_at, (run).business_date, (run).target)::done_run) filter (
      where (run).status = 'done' and (select true from task_links where needs_id = (run).task_id limit 1)),
    -- A job whose Doer fell silent may still be running, so it keeps its lock.
    array_agg((run).id) filter (where lock_name is not null and (run).cause is distinct from 'silence'),
    array_agg(run) filter (where not countable), array_agg(unlogged_start) filter (where not countable)
  into counted, followed, unlocked, listed, starts from ended;

  perform record_endings(listed, starts);
  if counted is not null then perform count_planned_times(counted); end if;
  if followed is not null then perform mark_dependents(followed); end if;
  if unlocked is not null then delete from held_locks where run_id = any (unlocked); end if;
  perform changed();
end $$;

-- Gives a run in history, which the caller has locked, another ending.
create function amend_run(old runs, new run_ending) returns void language plpgsql as $$
begin
  update runs set status = new.status, cause = new.cause, message = new.message,
    exit_code = coalesce(new.exit_code, exit_code), started_at = coalesce(started_at, new.started_at),
    ended_at = new.ended_at, report = coalesce(new.report, report), was_overdue = was_overdue or new.was_overdue
  where id = old.id;
  insert into run_counts
  select date_trunc('hour', old.planned_at, 'UTC'), old.group_name, coalesce(old.doer, ''), status, count
  from (values (old.status, -old.count), (new.status, old.count)) moved (status, count);
  delete from held_locks where run_id = old.id;
  perform record_endings(array(select r from runs r where id = old.id));
  if new.status = 'done' then
    perform mark_dependents(array[(old.task_id, old.nominal_at, coalesce(old.last_business_date, old.business_date), old.target)::done_run]);
  end if;
  perform changed();
end $$;
