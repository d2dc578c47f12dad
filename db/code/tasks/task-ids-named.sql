-- The task that has this name now or, if none does, those that once had it.
-- Only tasks within the scope count.
create function task_ids_named(task_name text, scope jsonb) returns bigint[] language sql stable
return coalesce(
  (select array[id] from tasks where name = task_name and covers(scope, group_name)),
  array(select distinct task_id from revisions where name = task_name and covers(scope, group_name)));
