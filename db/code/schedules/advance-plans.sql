-- Plans with a time to stage come first, so that a large re-plan delays no due run.
create function doer_read_due_plans(most integer) returns json language plpgsql security definer as $$
declare
  now timestamptz := clock();
  due plans[];
begin
  perform require('doer');
  due := array(select p from plans p where not stale and plan_at <= now + interval '100 ms' order by plan_at limit most);
  due := due || array(select p from plans p where stale order by next_at nulls first limit most - cardinality(due));
  return json_build_object(
    'now', to_ms(now),
    'presentSince', (select to_ms(min(steady_since)) from ready_doers where only_request is null),
    'calendarVersion', (select max(id) from calendar_versions),
    'windows', (
      select coalesce(jsonb_agg(jsonb_build_object(
        'id', id, 'group', group_name, 'startsAt', to_ms(starts_at), 'endsAt', to_ms(ends_at)) order by starts_at), '[]')
      from maintenance_windows where starts_at <= now and ends_at > (select min(through) from unnest(due))),
    'plans', (
      select coalesce(json_agg(json_build_object(
        'id', id, 'version', version, 'revisionId', revision_id, 'cursor', cursor_json(p), 'closedAt', to_ms(closed_at),
        'backlog', case when next_at < now then (select count(distinct nominal_at) from live_runs where task_id = p.task_id) else 0 end
      )), '[]')
      from unnest(due) p where (select paused_since is null from installation)));
end $$;

create function missed_message() returns text language sql immutable
return 'No Doer that may run it was there in time.';

create function maintenance_message(window_id bigint) returns text language sql stable
return (select 'Passed over for maintenance: ' || reason from maintenance_windows where id = window_id);

-- Stages runs, putting in batches those that nothing can hold up.
create function stage_runs(wanted new_run[]) returns void language plpgsql as $$
declare
  placed new_run[];
begin
  with fresh as materialized (
    select n.*, r.run_on, needs_key(r) as needs_key,
      r.targets is null and r.lock_name is null and not r.has_after and n.planned_at > precise_clock()
      and (r.overlap = 'parallel' or n.planned_at = min(n.planned_at) over (partition by n.task_id)
        and (select true from live_runs where task_id = n.task_id limit 1) is null) as clear
    from unnest(wanted) n
    cross join lateral (select * from revisions where id = n.revision_id offset 0) r
    -- A nominal time that has had its run, under another schedule or calendar, never has a second.
    where (select true from runs where task_id = n.task_id and nominal_at = n.nominal_at and request_id = 0
           union all
           select true from live_runs where task_id = n.task_id and nominal_at = n.nominal_at and request_id = 0
           limit 1) is null
  ), grouped as materialized (
    select nextval('batches_id_seq') as id, planned_at, run_on, needs_key, array_agg(
      (task_id, revision_id, trigger, request_id, nominal_at, planned_at, following_at, business_date, null, null)::new_run
    ) as members
    from fresh where clear group by planned_at, run_on, needs_key
  ), made as (
    insert into batches (id, due_at, run_on, needs_key, size)
    select id, planned_at, run_on, needs_key, cardinality(members) from grouped
  )
  select array_agg((task_id, revision_id, 'schedule', 0, nominal_at, planned_at, following_at, business_date, batch, place)::new_run)
  into placed from (
    select m.task_id, m.revision_id, m.nominal_at, m.planned_at, m.following_at, m.business_date, g.id as batch, m.ordinality - 1 as place
    from grouped g, unnest(g.members) with ordinality m
    union all
    select task_id, revision_id, nominal_at, planned_at, following_at, business_date, null, null from fresh where not clear
  ) each_run;
  perform create_runs(placed);
end $$;

-- Advances plans by compare-and-set, and in the same commit creates their runs and records.
-- Returns how many plans it advanced; the others were changed meanwhile, or are being changed.
create function doer_advance_plans(steps jsonb) returns integer language plpgsql security definer as $$
declare
  advanced bigint[];
  finished bigint[];
  wanted new_run[];
  passed runs[];
begin
  perform take_turn();
  with step as materialized (
    select s.*, p.task_id, p.revision_id, p.closed_at is not null as closed, t.group_name,
      p.closed_at is null and (s.error is not null or t.has_future <> (s."planAt" is not null)) as restates
    from jsonb_to_recordset(steps) s (id bigint, version bigint, through double precision, "nextAt" double precision,
      "planAt" double precision, spent jsonb, "calendarVersion" bigint, error text, runs jsonb, passed jsonb)
    cross join lateral (select * from plans where id = s.id and version = s.version for update skip locked) p
    left join lateral (select group_name, has_future from tasks where id = p.task_id offset 0) t on true
  ), allowed as materialized (
    select * from step
    where not restates or (select true from tasks where id = step.task_id for no key update skip locked)
  ), moved as (
    update plans p set version = p.version + 1, through = from_ms(a.through), next_at = from_ms(a."nextAt"),
      plan_at = from_ms(a."planAt"), spent = a.spent, calendar_version = a."calendarVersion", stale = false
    from allowed a where p.id = any (array[a.id]) and not a.closed and a.error is null
  ), restated as (
    update tasks t set has_future = a."planAt" is not null, error = a.error from allowed a where a.restates and t.id = any (array[a.task_id])
    returning changed()
  )
  select
    array(select id from allowed),
    array(select id from allowed where closed or error is not null),
    array(
      select (a.task_id, a.revision_id, 'schedule', 0, from_ms(r."nominalAt"), from_ms(r.at), from_ms(r."followingAt"),
        r."businessDate", null, null)::new_run
      from allowed a, jsonb_to_recordset(a.runs)
        r (at double precision, "nominalAt" double precision, "followingAt" double precision, "businessDate" date)),
    array(
      select jsonb_populate_record(null::runs, jsonb_build_object(
        'id', nextval('run_ids'), 'task_id', a.task_id, 'revision_id', a.revision_id, 'trigger', 'schedule', 'request_id', 0,
        'group_name', (select group_name from revisions where id = a.revision_id), 'target', '', 'attempt', 1,
        'was_overdue', false, 'ended_at', clock(), 'count', s.count, 'maintenance_id', s."windowId",
        'nominal_at', from_ms((s.first -> 'nominalAt')::double precision), 'planned_at', from_ms((s.first -> 'at')::double precision),
        'business_date', s.first -> 'businessDate',
        'last_nominal_at', from_ms((s.last -> 'nominalAt')::double precision),
        'last_planned_at', from_ms((s.last -> 'at')::double precision), 'last_business_date', s.last -> 'businessDate',
        'status', case when s."windowId" is null then 'missed' else 'skipped' end,
        'cause', case when s."windowId" is not null then 'maintenance' when s.moved then 'moved' end,
        'message', coalesce(maintenance_message(s."windowId"),
          case when s.moved then 'A holiday change moved it into the past.' end, missed_message())))
      from allowed a, jsonb_to_recordset(a.passed) s (count bigint, first jsonb, last jsonb, "windowId" bigint, moved boolean))
  into advanced, finished, wanted, passed;

  if finished <> '{}' then delete from plans where id = any (finished); end if;
  if cardinality(passed) > 0 then perform count_planned_times(passed), changed(); end if;
  if cardinality(wanted) > 0 then perform stage_runs(wanted), wake_doers('work'); end if;
  return cardinality(advanced);
end $$;
