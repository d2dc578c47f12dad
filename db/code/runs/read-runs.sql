create view live_run_rows as
select l.id, coalesce(t.name, r.name) collate "default" as task, live_status(l) as status, l.planned_at, l.started_at, null::timestamptz as ended_at,
  l.nominal_at, l.business_date, d.name as doer, null::bigint as exit_code,
  case
    when l.state = 'started' then case l.killed_by when '' then 'A later run is replacing it.' else 'Being killed by ' || l.killed_by || '.' end
    when l.hold = 'dependency' then l.hold_reason
    when l.hold = 'earlier' then 'Waiting for an earlier run of this task to end.'
    when l.due_at > call_time() and l.attempt > 1 then format('Attempt %s failed. Waiting to try again.', l.attempt - 1)
    when l.due_at > call_time() then 'Waiting for its turn among the targets.'
    else coalesce(
      (select format('Waiting for the lock "%s", which run %s holds.', name, run_id) from held_locks where name = l.lock_name),
      (select 'Waiting for maintenance to end: ' || w.reason from maintenance_windows w
       where l.trigger in ('schedule', 'dependency') and w.ends_at > call_time() and w.starts_at <= call_time()
         and coalesce(w.group_name, l.group_name) = l.group_name limit 1),
      (select case when bool_or(o.id = any (array(
           select id from ready_doers f where slots > (select count(*) from live_runs where doer_id = f.id and state = 'started'))))
         then 'About to start.' when count(*) > 0 then 'Waiting for a free slot on a Doer.' end from doers o
       where o.id in (select id from ready_doers) and may_run(o, l.run_on, l.needs_key, l.request_id)),
      'Waiting for a Doer: none that may run it is alive' || coalesce(' (it runs on "' || l.run_on || '")', '')
        || case when l.needs_key then ', with the key to its secrets.' else '.' end)
  end as message,
  1::bigint as count, null::timestamptz as last_planned_at, null::text as cause, l.task_id, l.group_name, r.number as revision,
  l.trigger, l.request_id, l.target, l.requested_by, l.rerun_of, l.attempt, l.earlier_attempts, l.report,
  case when l.state <> 'started' and l.due_at > call_time() then l.due_at end as due_at, l.attempt_started_at, null::bigint as maintenance_id
from live_runs l join revisions r on r.id = l.revision_id left join tasks t on t.id = l.task_id left join doers d on d.id = l.doer_id
-- A staged run is only a plan until its time comes.
where l.state <> 'staged' or l.trigger <> 'schedule' or l.planned_at <= call_time();

create view ended_run_rows as
select h.id, coalesce((select name from tasks where id = h.task_id), (select name from revisions where id = h.revision_id)) collate "default" as task,
  h.status, h.planned_at, h.started_at, h.ended_at, h.nominal_at, h.business_date, h.doer collate "default", h.exit_code, h.message,
  h.count, h.last_planned_at, h.cause, h.task_id, h.group_name collate "default", (select number from revisions where id = h.revision_id) as revision,
  h.trigger, h.request_id, h.target collate "default", h.requested_by, h.rerun_of, h.attempt, h.earlier_attempts, h.report,
  null::timestamptz as due_at, null::timestamptz as attempt_started_at, h.maintenance_id
from runs h;

-- The public view. Its first six columns are promised to programs.
create view run_history with (security_barrier) as
select * from (select * from live_run_rows union all select * from ended_run_rows) each_run
where covers((select scope('view')), group_name);

-- One page of runs, newest first.
-- { task?, group?, statuses?, doer?, item?, maintenanceId?, rerunOf?, since?, until?, system?, before?: [plannedAt, id], limit }
create function list_runs(filter jsonb) returns setof run_history
language plpgsql stable security definer set jit = off as $$
declare
  live_statuses constant text[] := '{waiting,started,overdue}';
  statuses text[] := text_list(filter -> 'statuses');
  groups jsonb := scope('view');
  -- The name of a task, or else one that a task had before it was renamed or deleted.
  task_ids bigint[] := coalesce(
    (select array[id] from tasks where name = filter ->> 'task' and covers(groups, group_name)),
    array(select distinct task_id from revisions where name = filter ->> 'task' and covers(groups, group_name)));
  visible text := visible_groups_sql('view');
  -- Saying a thing twice makes the planner expect too few rows, so these leave out what the strands say.
  conditions text := concat_ws(' and ', 'true',
    case when filter ? 'task' then format('task_id = any (%L::bigint[])', task_ids) end,
    case when filter ? 'group' then format('group_name = %L', filter ->> 'group')
      when not filter ? 'task' and (filter -> 'system')::boolean is not true then format('group_name <> %L', system_group()) end,
    case when filter ? 'doer' then format('doer = %L', filter ->> 'doer') end,
    case when filter ? 'item' then format('id in (select run_id from run_items where item = %L)', filter ->> 'item') end,
    case when filter ? 'maintenanceId' then format('maintenance_id = %L', filter ->> 'maintenanceId') end,
    case when filter ? 'rerunOf' then format('rerun_of = %L', filter ->> 'rerunOf') end,
    case when filter ? 'since' then format('planned_at >= %L', filter ->> 'since') end,
    case when filter ? 'until' then format('planned_at < %L', filter ->> 'until') end,
    case when filter ? 'before' then format('(planned_at, id) < (%L::timestamptz, %L::bigint)', filter #>> '{before,0}', filter #>> '{before,1}') end);
  of_statuses text := case when statuses is not null then format('status = any (%L::text[])', statuses) end;
  by_status boolean := coalesce('done' <> all (statuses), false) and not filter ?| '{task,item,maintenanceId,rerunOf}';
  -- An index gives one value's runs in order, but not a list's. So each value is read by itself, and the pages are merged.
  strands text[] := case
    when filter ? 'task' then array(select format('task_id = %s and %s', id, visible) from unnest(task_ids) id)
    when filter ?| '{item,maintenanceId,rerunOf}' then array[visible]
    when by_status then array(
      select distinct format('%s and status = %L', strand, status)
      from unnest(group_strands('view', filter ->> 'group')) strand, unnest(statuses) status where status <> all (live_statuses))
    else group_strands('view', filter ->> 'group') end;
begin
  if filter ? 'task' and task_ids = '{}' then perform fail('not-found', format('There is no task named "%s".', filter ->> 'task')); end if;
  return query execute format($page$
    select * from (
      (select * from live_run_rows where %1$s order by planned_at desc, id desc limit $1)
      union all
      select * from ended_run_rows where id = any (array(
        select id from (%2$s) merged order by planned_at desc, id desc limit $1))
    ) page order by planned_at desc, id desc limit $1
  $page$,
    case when statuses is null or statuses && live_statuses then concat_ws(' and ', visible, conditions, of_statuses) else 'false' end,
    coalesce((
      select string_agg(format('(select id, planned_at from runs where %s and %s order by planned_at desc, id desc limit $1)', strand,
        concat_ws(' and ', conditions, case when not by_status then of_statuses end)), ' union all ')
      from unnest(strands) strand where statuses is null or not statuses <@ live_statuses
    ), 'select id, planned_at from runs where false'))
  using (filter -> 'limit')::integer;
end $$;

-- Output after a position, up to about `most_bytes`.
create function read_output(run bigint, after_attempt integer, from_offset bigint, most_bytes integer)
returns table (attempt integer, start_offset bigint, text text) language plpgsql security definer as $$
begin
  perform act_on_run(run, 'view-output', null);
  for attempt, start_offset, text in
    select o.attempt, o.start_offset, o.text from run_output o
    where o.run_id = run and (o.attempt, o.start_offset) >= (after_attempt, from_offset) order by o.attempt, o.start_offset
  loop
    return next;
    most_bytes := most_bytes - octet_length(text);
    exit when most_bytes <= 0;
  end loop;
end $$;

-- { task?, group?, doer?, system?, since, until }
create function count_runs_by_hour(filter jsonb) returns table (hour timestamptz, status text, count bigint)
language plpgsql stable security definer set jit = off set plan_cache_mode = force_custom_plan as $$
declare
  visible jsonb := scope('view');
  since timestamptz := date_trunc('hour', (filter ->> 'since')::timestamptz, 'UTC');
  until timestamptz := filter ->> 'until';
  of_task bigint := (select id from tasks where name = filter ->> 'task');
  has_totals boolean := covers(visible, null) and not filter ?| '{task,group,doer}';
  -- The groups whose own counts are read. Null: all.
  groups text[] := case when filter ? 'group' then array[filter ->> 'group'] when has_totals then array[system_group()]
    when not covers(visible, null) then groups_in(visible) end;
begin
  return query
  select c.hour, c.status, sum(c.count)::bigint from (
    select t.hour, t.status, t.count, '' as group_name, '' as doer from run_totals t where has_totals and t.hour >= since and t.hour < until
    union all
    select n.hour, n.status, n.count, n.group_name, n.doer from run_counts n
    where not filter ? 'task' and n.folded and n.hour >= since and n.hour < until and (groups is null or n.group_name = any (groups))
    union all
    select n.hour, n.status, n.count, n.group_name, n.doer from run_counts n
    where not filter ? 'task' and not n.folded and n.hour >= since and n.hour < until
    union all
    select date_trunc('hour', h.planned_at, 'UTC'), h.status, h.count, h.group_name collate "default", h.doer collate "default" from runs h
    where h.task_id = of_task and h.planned_at >= since and h.planned_at < until
  ) c
  where covers(visible, c.group_name) and (not filter ? 'doer' or c.doer = filter ->> 'doer')
    and case when filter ? 'group' then c.group_name = filter ->> 'group'
      else filter ? 'task' or (filter -> 'system')::boolean is true or c.group_name <> system_group() end
  group by 1, 2 having sum(c.count) > 0 order by 1, 2;
end $$;
