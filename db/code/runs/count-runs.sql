-- How many listed runs each whole hour has, from the tallies. { group?, doer?, system? }
create function tallied_runs(filter jsonb, since timestamptz, until timestamptz)
returns table (hour timestamptz, status text, count bigint)
language plpgsql stable set plan_cache_mode = force_custom_plan as $$
declare
  visible jsonb := scope('view');
  has_totals boolean := covers(visible, null) and not filter ?| '{group,doer}';
  -- The groups whose own counts are read. Null: all.
  groups text[] := case
    when filter ? 'group' then array[filter ->> 'group']
    when has_totals then array[system_group()]
    when not covers(visible, null) then groups_in(visible) end;
begin
  return query
  select c.hour, c.status, sum(c.count)::bigint from (
    select t.hour, t.status, t.count - t.unlisted as count, '' as group_name, '' as doer
    from run_totals t
    where has_totals and t.hour >= since and t.hour < until
    union all
    select n.hour, n.status, n.count - n.unlisted, n.group_name, n.doer from run_counts n
    where n.folded and n.hour >= since and n.hour < until and (groups is null or n.group_name = any (groups))
    union all
    select n.hour, n.status, n.count - n.unlisted, n.group_name, n.doer from run_counts n
    where not n.folded and n.hour >= since and n.hour < until
  ) c
  where covers(visible, c.group_name) and (not filter ? 'doer' or c.doer = filter ->> 'doer')
    and case when filter ? 'group' then c.group_name = filter ->> 'group'
      else (filter -> 'system')::boolean is true or c.group_name <> system_group() end
  group by 1, 2;
end $$;

-- Counts what `list_runs` lists for the same filter, which must have `since` and `until`.
-- With `minutes`, it counts in steps of that length.
create function count_runs_by_hour(filter jsonb) returns table (hour timestamptz, status text, count bigint)
language plpgsql stable security definer set jit = off as $$
declare
  task_ids bigint[] := tasks_in_filter(filter);
  shown text := concat_ws(' and ', visible_groups_sql('view'), case when filter ? 'statuses'
    then format('status = any (%L::text[])', text_list(filter -> 'statuses')) end);
  step interval := make_interval(mins => coalesce((filter ->> 'minutes')::integer, 60));
  until timestamptz := filter ->> 'until';
  -- Tallies serve the whole hours for which they are kept. What is left at each end is counted run by run.
  tallied_since timestamptz := date_trunc('hour',
    greatest((filter ->> 'since')::timestamptz, retention_cutoff(null, 'runs'))
      + interval '59:59.999999', 'UTC');
  tallied_until timestamptz := date_trunc('hour', until, 'UTC');
begin
  if tallied_since >= tallied_until or step <> '1 hour'
    or filter ?| '{task,item,businessDate,maintenanceId,rerunOf,idle}'
  then
    tallied_since := until;
    tallied_until := until;
  end if;
  return query execute format($count$
    select date_bin($1, planned_at, 'epoch'), status, sum(count)::bigint from (
      select planned_at, status, count from live_run_rows where %1$s and %2$s
      union all
      select planned_at, status, count from runs where %1$s and %3$s and planned_at < $2
      union all
      select planned_at, status, count from runs where $3 < $4 and %1$s and %3$s and planned_at >= $3
      union all
      select * from tallied_runs($5, $2, $3) where $2 < $3 and ($6 is null or status = any ($6))
    ) counted group by 1, 2 having sum(count) > 0 order by 1, 2
  $count$,
    shown,
    run_filter_sql(filter, task_ids, of_live => true),
    run_filter_sql(filter, task_ids, of_live => false))
  using step, tallied_since, tallied_until, until, filter, text_list(filter -> 'statuses');
end $$;
