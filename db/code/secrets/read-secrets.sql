-- Names only. It includes those that something names and nobody has set.
create view secret_list with (security_barrier) as
select
  coalesce(secrets.name, used.name) as name,
  secrets.group_name,
  secrets.set_by,
  secrets.set_at,
  case
    when secrets.name is null then 'missing'
    when secrets.sealed_to = '{}' then 'unsealed'
    when (select doer_key from installation) = any (secrets.sealed_to) then 'set'
    else 'key-replaced'
  end as status,
  coalesce(used.tasks, 0) as task_count,
  coalesce(used.examples, '{}') as tasks,
  coalesce(used.in_settings, false) as in_settings
from secrets full join (
  select
    name,
    count(task) as tasks,
    (array_agg(task order by task) filter (where task is not null))[1:5] as examples,
    bool_or(task is null) as in_settings
  from secret_users where task is null or covers((select scope('view')), group_name) group by name
) used on used.name = secrets.name
where covers((select scope('secrets') || scope('use-secrets')), secrets.group_name);

create function doer_read_secrets(names text[], of_group text) returns table (name text, sealed text)
language plpgsql stable security definer as $$
begin
  perform require('doer');
  return query
  select secrets.name collate "default", secrets.sealed from secrets
  where secrets.name = any (names) and (secrets.group_name is null or secrets.group_name = of_group);
end $$;

-- Whoever sees a task may know that its secret is not set, as its failed runs would tell them.
create view unset_secret_list with (security_barrier) as
select distinct used.name from secret_users used left join secrets on secrets.name = used.name
where case when task is null then (select may('settings'))
    else covers((select scope('view')), used.group_name) end
  and (secrets.name is null or secrets.sealed_to <> '{}'
    and ((select doer_key from installation) = any (secrets.sealed_to)) is not true);
