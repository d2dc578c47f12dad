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
  groups text[] := case
    when filter ? 'group' then array[filter ->> 'group']
    when has_totals then array[system_group()]
    when not covers(visible, null) then groups_in(visible) end;
begin
  return query
  select c.hour, c.status, sum(c.count)::bigint from (
    select t.hour, t.status, t.count, '' as group_name, '' as doer
    from run_totals t
    where has_totals and t.hour >= since and t.hour < until
    union all
    select n.hour, n.status, n.count, n.group_name, n.doer from run_counts n
    where not filter ? 'task' and n.folded and n.hour >= since and n.hour < until
      and (groups is null or n.group_name = any (groups))
    union all
    select n.hour, n.status, n.count, n.group_name, n.doer from run_counts n
    where not filter ? 'task' and not n.folded and n.hour >= since and n.hour < until
    union all
    select date_trunc('hour', h.planned_at, 'UTC'), h.status, h.count,
      h.group_name collate "default", h.doer collate "default"
    from runs h
    where h.task_id = of_task and h.planned_at >= since and h.planned_at < until
  ) c
  where covers(visible, c.group_name) and (not filter ? 'doer' or c.doer = filter ->> 'doer')
    and case when filter ? 'group' then c.group_name = filter ->> 'group'
      else filter ? 'task' or (filter -> 'system')::boolean is true or c.group_name <> system_group() end
  group by 1, 2 having sum(c.count) > 0 order by 1, 2;
end $$;
