create function spans_json(spans int8multirange) returns json language plpgsql immutable as $$
begin
  return (select json_agg(json_build_array(lower(span), upper(span))) from unnest(spans) span);
end $$;

create function cursor_json(plan plans) returns json language sql stable
return json_build_object('through', to_ms(plan.through), 'spent', plan.spent, 'since', to_ms(plan.opened_at),
  'calendarVersion', plan.calendar_version,
  'taken', case when upper(plan.taken_times) > to_ms(plan.through) + 1 then spans_json(plan.taken_times) end);

-- Undoes what Doers did ahead of time for these tasks, so that a change made before the instant wins.
-- Returns the moment of the change.
create function rewind_plans(task_ids bigint[]) returns timestamptz language plpgsql as $$
declare
  now timestamptz;
begin
  perform from plans where task_id = any (task_ids) and closed_at is null order by id for update;
  perform unbatch_runs(task_ids, wait_for_rows => true);
  now := clock();
  with withdrawn as (
    delete from live_runs where task_id = any (task_ids) and state = 'staged' and planned_at > now
    returning task_id, planned_at
  )
  update plans p set next_at = w.planned_at, plan_at = now
  from (select task_id, min(planned_at) as planned_at from withdrawn group by 1) w
  where p.task_id = w.task_id and p.closed_at is null;
  update plans set version = version + 1,
    through = case when stale or next_at <= now then least(through, now) else now end
  where task_id = any (task_ids) and closed_at is null;
  return now;
end $$;

-- Ends rewound plans. One with times that no Doer has seen stays until a Doer has recorded them.
create function close_plans(task_ids bigint[], now timestamptz) returns void language plpgsql as $$
begin
  delete from plans where task_id = any (task_ids) and closed_at is null and through >= now;
  update plans set closed_at = now, stale = true where task_id = any (task_ids) and closed_at is null;
end $$;

-- What the saver worked out about a schedule, which spares the Doers from planning it at once.
create type plan_hint as (task_id bigint, next_at timestamptz, calendar_version bigint);

create function plan_hint(task_id bigint, next_at timestamptz, calendar_version bigint) returns plan_hint
language sql immutable
return row(task_id, next_at, calendar_version)::plan_hint;

-- Starts a plan for each of these tasks that should have one and has none.
create function open_plans(hints plan_hint[], now timestamptz) returns void language plpgsql as $$
declare
  calendar bigint;
begin
  -- Waits for a holiday change in progress, which cannot see these plans to stamp them.
  lock table holiday_sets in row share mode;
  select max(id) into calendar from calendar_versions;
  insert into plans (
    task_id, revision_id, opened_at, through, calendar_version, next_at, plan_at, stale, taken_times)
  select t.id, t.revision_id, now, now, calendar, h.next_at, h.next_at - interval '5 seconds',
    h.calendar_version is distinct from calendar,
    case when (select steps > 0 from clock_watch) then times_with_runs(t.id, now) end
  from unnest(hints) h join tasks t on t.id = h.task_id join revisions r on r.id = t.revision_id
  where r.scheduled and t.status in ('active', 'inactive')
  on conflict (task_id) where closed_at is null do nothing;
end $$;
