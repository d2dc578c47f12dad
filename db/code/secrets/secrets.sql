create function secrets_in(value jsonb) returns setof text language sql immutable as $$
  select distinct name #>> '{}' from jsonb_path_query(value, 'strict $.**.secret ? (@.type() == "string")') name
$$;

-- Who names each secret. The settings are a user with no task and no group.
create view secret_users as
select u.name, t.name as task, t.group_name from secret_uses u join tasks t on t.id = u.task_id
union all
select name, null, null from settings, secrets_in(value) name;

-- Checks that this login may write a secret's name into a task of that group or, with none, into the settings.
-- A name that is not set yet could later be given to a secret for all groups, so it takes the same right.
create function require_secret(secret_name text, of_group text, task_name text) returns void language plpgsql as $$
declare
  home text;
  message text;
begin
  perform require('use-secrets', of_group);
  select group_name into home from secrets where name = secret_name;
  if home = of_group then return; end if;
  if not may('use-secrets') then
    perform fail('forbidden', format(
      'Task "%s": its group has no secret named "%s", and %s lacks the right "use-secrets" for all groups.',
      task_name, secret_name, session_user));
  end if;
  if home is null then return; end if;
  message := format('the secret "%s" belongs to the group "%s", and only that group''s tasks may use it.', secret_name, home);
  if task_name is null then perform fail('input', 'Settings: ' || message); end if;
  perform fail_task(task_name, 'job', message);
end $$;

-- A setting that holds a secret also says where it is sent, so any change to it counts as a use.
create function require_secrets_in_settings(old jsonb, new jsonb) returns void language plpgsql as $$
begin
  lock table secrets in share mode;
  perform require_secret(name, null, null)
  from jsonb_each(new) setting, secrets_in(setting.value) name where setting.value is distinct from old -> setting.key;
end $$;

-- Waits for saves that name secrets. Those lock the settings first, so this does too.
create function lock_secrets() returns void language plpgsql as $$
begin
  perform from settings for update;
  lock table secrets in share row exclusive mode;
end $$;

-- Refuses to put a secret out of the reach of something that names it.
create function refuse_if_used(secret_name text, except_group text, outcome text) returns void language plpgsql as $$
declare
  used record;
begin
  select count(*) as users, min(case when task is null then 'the settings'
    when may('view', group_name) then format('the task "%s"', task) end) as example into used
  from secret_users where name = secret_name and (group_name = except_group) is not true;
  if used.users = 0 then return; end if;
  perform fail('refused', format('The secret "%s" is used by %s%s, so it cannot %s.', secret_name,
    coalesce(used.example, 'a task that you may not see'), ' and ' || nullif(used.users - 1, 0) || ' more', outcome));
end $$;

-- { name, sealed, sealedTo, group? }. Without `group`, a secret stays in the one it has. Returns its group.
create function set_secret(item jsonb) returns text language plpgsql security definer as $$
declare
  old secrets;
  new_group text;
begin
  perform require_somewhere('secrets');
  perform lock_secrets();
  select * into old from secrets where name = item ->> 'name';
  if found and not may('secrets', old.group_name) then
    perform fail('forbidden', format('There is already a secret named "%s", in a group where %s lacks the right "secrets".',
      old.name, session_user));
  end if;
  new_group := case when item ? 'group' then item ->> 'group' else old.group_name end;
  perform require('secrets', new_group);
  if new_group is not null then
    perform refuse_if_used(item ->> 'name', new_group, format('belong to the group "%s"', new_group));
  end if;
  perform require_current_keys(text_list(item -> 'sealedTo'));
  insert into secrets (name, group_name, sealed, sealed_to) values (item ->> 'name', new_group, item ->> 'sealed', sealing_keys())
  on conflict (name) do update set group_name = excluded.group_name, sealed = excluded.sealed,
    sealed_to = excluded.sealed_to, set_by = excluded.set_by, set_at = excluded.set_at;
  insert into audit (action, group_name, subject, before, after) values (
    case when old.name is null then 'secret.create' else 'secret.edit' end, new_group, item ->> 'name',
    case when old.name is not null then jsonb_build_object('group', old.group_name) end, jsonb_build_object('group', new_group));
  perform secrets_changed();
  return new_group;
end $$;

create function delete_secret(secret_name text) returns void language plpgsql security definer as $$
declare
  old secrets;
begin
  perform require_somewhere('secrets');
  perform lock_secrets();
  select * into old from secrets where name = secret_name and (may('secrets', group_name) or may('use-secrets', group_name));
  if not found then perform fail('not-found', format('There is no secret named "%s".', secret_name)); end if;
  perform require('secrets', old.group_name);
  perform refuse_if_used(secret_name, null, 'be deleted');
  delete from secrets where name = secret_name;
  insert into audit (action, group_name, subject, before)
  values ('secret.delete', old.group_name, secret_name, jsonb_build_object('group', old.group_name));
  perform changed();
end $$;

-- Doers keep the settings' secrets on disk, and read them again when the settings' version moves.
create function secrets_changed() returns void language plpgsql as $$
begin
  update settings set version = version + 1 where value @? 'strict $.**.secret';
  perform changed(), wake_doers('review');
end $$;

-- Names only. It includes those that something names and nobody has set.
create view secret_list with (security_barrier) as
select coalesce(s.name, u.name) as name, s.group_name, s.set_by, s.set_at,
  case when s.name is null then 'missing' when (select doer_key from installation) = any (s.sealed_to) then 'set' else 'key-replaced' end as status,
  coalesce(u.tasks, 0) as task_count, coalesce(u.examples, '{}') as tasks, coalesce(u.in_settings, false) as in_settings
from secrets s full join (
  select name, count(task) as tasks, (array_agg(task order by task) filter (where task is not null))[1:5] as examples,
    bool_or(task is null) as in_settings
  from secret_users where task is null or covers((select scope('view')), group_name) group by name
) u on u.name = s.name
where covers((select scope('secrets') || scope('use-secrets')), s.group_name);

create function doer_read_secrets(names text[], of_group text) returns table (name text, sealed text)
language plpgsql stable security definer as $$
begin
  perform require('doer');
  return query
  select s.name collate "default", s.sealed from secrets s where s.name = any (names) and (s.group_name is null or s.group_name = of_group);
end $$;
