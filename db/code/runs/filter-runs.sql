-- Planned runs that had nothing to do are counted, and listed only on request.
create function is_listed_run(trigger text, cause text) returns boolean language sql immutable
return trigger <> 'schedule' or cause is distinct from 'idle';

-- What the list, its file and the chart all mean by a filter, as a condition on live or on ended runs.
-- Statuses and rights are left to the caller, which chooses its indexes by them.
-- { task?, group?, doer?, item?, maintenanceId?, rerunOf?, businessDate?, since?, until?, system?, idle? }
create function run_filter_sql(filter jsonb, task_ids bigint[], of_live boolean) returns text
language sql stable
return concat_ws(' and ', 'true',
  case when filter ? 'task' then format('task_id = any (%L::bigint[])', task_ids) end,
  chosen_group_sql(filter, filter ? 'task'),
  case when not filter ? 'item' and (filter -> 'idle')::boolean is not true
    then 'is_listed_run(trigger, cause)' end,
  -- Each half is spelled as its index is.
  case when filter ? 'businessDate' then format(
    '(business_date = %1$L or last_business_date > business_date and business_date < %1$L '
    'and last_business_date >= %1$L)',
    filter ->> 'businessDate') end,
  case when filter ? 'doer' then format('doer = %L', filter ->> 'doer') end,
  -- An attempt's items are indexed when it ends.
  case when filter ? 'item' then format(
    '(id in (select run_id from run_items where item = %1$L)'
      || case when of_live then ' or report -> ''items'' ? %1$L)' else ')' end,
    filter ->> 'item') end,
  case when filter ? 'maintenanceId' then format('maintenance_id = %L', filter ->> 'maintenanceId') end,
  case when filter ? 'rerunOf' then format('rerun_of = %L', filter ->> 'rerunOf') end,
  case when filter ? 'since' then format('planned_at >= %L', filter ->> 'since') end,
  case when filter ? 'until' then format('planned_at < %L', filter ->> 'until') end);
