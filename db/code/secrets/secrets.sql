-- Waits for saves that name secrets. Those lock the settings first, so this does too.
create function lock_secrets() returns void language plpgsql as $$
begin
  perform from settings for update;
  lock table secrets in share row exclusive mode;
end $$;

-- { name, sealed, sealedTo, group?, isNew? }. Without `group`, a secret stays in the one it has.
-- Returns its group.
create function set_secret(item jsonb) returns text language plpgsql security definer as $$
declare
  secret_name text := item ->> 'name';
  old secrets;
  new_group text;
begin
  perform require_somewhere('secrets');
  perform lock_secrets();
  select * into old from secrets where name = secret_name;
  if found and not may('secrets', old.group_name) then
    perform fail('forbidden', format(
      'There is already a secret named "%s", in a group where %s lacks the right "secrets".',
      old.name, session_user));
  end if;
  if old.name is not null and item @> '{"isNew": true}' then
    perform fail('conflict', format('There is already a secret named "%s". Nothing was saved.', old.name));
  end if;
  new_group := case when item ? 'group' then item ->> 'group' else old.group_name end;
  perform require('secrets', new_group);
  if new_group is not null then
    perform refuse_if_used(
      secret_name, except_group => new_group, outcome => format('belong to the group "%s"', new_group));
  end if;
  perform require_current_keys(text_list(item -> 'sealedTo'));
  insert into secrets (name, group_name, sealed, sealed_to)
  values (secret_name, new_group, item ->> 'sealed', sealing_keys())
  on conflict (name) do update set
    group_name = excluded.group_name,
    sealed = excluded.sealed,
    sealed_to = excluded.sealed_to,
    set_by = excluded.set_by,
    set_at = excluded.set_at;
  insert into audit (action, group_name, subject, before, after) values (
    case when old.name is null then 'secret.create' else 'secret.edit' end,
    new_group,
    secret_name,
    case when old.name is not null then jsonb_build_object('group', old.group_name) end,
    jsonb_build_object('group', new_group)
      || case when old.name is null then '{}' else '{"value": "replaced"}'::jsonb end);
  perform announce_secret_change();
  return new_group;
end $$;

create function delete_secret(secret_name text) returns void language plpgsql security definer as $$
declare
  old secrets;
begin
  perform require_somewhere('secrets');
  perform lock_secrets();
  select * into old from secrets
  where name = secret_name and (may('secrets', group_name) or may('use-secrets', group_name));
  if not found then perform fail('not-found', format('There is no secret named "%s".', secret_name)); end if;
  perform require('secrets', old.group_name);
  perform refuse_if_used(secret_name, except_group => null, outcome => 'be deleted');
  delete from secrets where name = secret_name;
  insert into audit (action, group_name, subject, before)
  values ('secret.delete', old.group_name, secret_name, jsonb_build_object('group', old.group_name));
  perform changed();
end $$;

-- Doers keep the settings' secrets on disk, and read them again when the settings' version moves.
create function announce_secret_change() returns void language plpgsql as $$
begin
  update settings set version = version + 1 where value @? 'strict $.**.secret';
  perform changed(), wake_doers('review');
end $$;
