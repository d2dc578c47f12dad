-- The latest runs of each of these tasks, newest first, live ones included.
create function recent_runs(task_ids bigint[], most integer)
returns table (
  task_id bigint, id bigint, status text, planned_at timestamptz,
  started_at timestamptz, ended_at timestamptz)
language plpgsql stable security definer set jit = off as $$
declare
  visible jsonb := scope('view');
begin
  return query
  select task.id, recent.* from unnest(task_ids) task (id) cross join lateral (
    select * from (
      (select live.id, live_status(live), live.planned_at, live.started_at, null::timestamptz as ended_at
       from live_runs live
       where live.task_id = task.id and live.planned_at <= call_time() and covers(visible, live.group_name)
       order by live.state = 'started' desc, live.planned_at limit 3)
      union all
      (select ended.id, ended.status, ended.planned_at, ended.started_at, ended.ended_at
       from runs ended
       where ended.task_id = task.id and ended.planned_at <= call_time() + interval '1 minute'
         and covers(visible, ended.group_name)
       order by ended.planned_at desc, ended.id desc limit most)
    ) both_kinds order by both_kinds.planned_at desc, both_kinds.id desc
  ) recent;
end $$;
