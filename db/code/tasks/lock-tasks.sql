-- The ids of the named tasks, locked, once the login is known to have the right over each.
-- A task that it may not see does not exist for it.
create function lock_tasks(names text[], needed text) returns bigint[] language plpgsql as $$
declare
  visible jsonb := scope('view') || scope(needed);
  unknown text;
  ids bigint[];
begin
  select name into unknown from unnest(names) wanted (name)
  where not exists (select from tasks where tasks.name = wanted.name and covers(visible, tasks.group_name))
  limit 1;
  if found then perform fail('not-found', format('There is no task named "%s".', unknown)); end if;
  perform require(needed, group_name)
  from (select distinct group_name from tasks where name = any (names)) groups;
  -- In the order of their ids, so that two callers cannot wait for each other.
  select array_agg(id) into ids from (
    select id from tasks where name = any (names) and covers(visible, group_name)
    order by id for no key update
  ) locked;
  return coalesce(ids, '{}');
end $$;
