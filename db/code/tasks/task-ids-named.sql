-- The task that has this name now or, if none does, those that once had it.
-- Only tasks within the scope count.
create function task_ids_named(task_name text, scope jsonb) returns bigint[] language sql stable
return coalesce(
  (select array[id] from tasks where name = task_name and covers(scope, group_name)),
  array(select distinct task_id from revisions where name = task_name and covers(scope, group_name)));

-- The tasks that a list's { task? } means, or null. Letter case counts only if the name fits as it is.
create function tasks_in_filter(filter jsonb) returns bigint[] language plpgsql stable as $$
declare
  wanted text := filter ->> 'task';
  visible jsonb := scope('view');
  ids bigint[];
begin
  if wanted is null then return null; end if;
  ids := coalesce(
    nullif(task_ids_named(wanted, visible), '{}'),
    (select array_agg(distinct id) from (
       select distinct name from revisions where lower(name) = lower(wanted)
     ) spelled, unnest(task_ids_named(spelled.name, visible)) id));
  if ids is null then perform fail('not-found', format('There is no task named "%s".', wanted)); end if;
  return ids;
end $$;
