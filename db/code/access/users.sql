-- Starts any change to users or roles. They take turns, since PostgreSQL refuses two grants on one object at once.
create function begin_role_change() returns void language plpgsql as $$
begin
  perform require('roles');
  lock table logins in exclusive mode;
  perform forget_absent_logins(), changed();
end $$;

-- Nobody hands out, or takes away, a right that they do not hold themselves.
create function require_each(rights text[], of_group text default null) returns void language plpgsql as $$
begin
  perform require(needed, of_group) from unnest(rights) needed where of_group is null or needed <> all (whole_database_rights());
end $$;

create function require_rights_of(of_login name) returns void language plpgsql as $$
begin
  if not exists (select from logins where name = of_login) then
    perform fail('not-found', format('There is no user named "%s".', of_login));
  end if;
  perform require_each(r.rights, g.group_name) from role_grants g join roles r on r.name = g.role where g.login = of_login;
end $$;

create function role_named(wanted text) returns roles language plpgsql as $$
declare
  role roles;
begin
  select * into role from roles where lower(name) = lower(wanted);
  if not found then
    perform fail('not-found', format('There is no role named "%s". The roles are %s.', wanted,
      (select string_agg(name, ', ' order by name) from roles)));
  end if;
  return role;
end $$;

-- Creates, changes or drops a login. A password arrives only as a SCRAM verifier, which cannot be used to log in.
create function alter_login(statement text, login name, verifier text default null) returns void language plpgsql as $$
begin
  if verifier !~ '^SCRAM-SHA-256\$\d+:[A-Za-z0-9+/=]+\$[A-Za-z0-9+/=]{44}:[A-Za-z0-9+/=]{44}$' then
    perform fail('input', 'A password must be given as a SCRAM-SHA-256 verifier.');
  end if;
  execute format(statement, login, verifier);
exception
  when insufficient_privilege then
    perform fail('refused', format('%s, which owns Belfry''s schema, may not create, change or drop logins. '
      'Ask the database''s administrator to do that for "%s", or to give %1$s CREATEROLE.', current_user, login));
  when dependent_objects_still_exist then
    perform fail('refused', format('The login "%s" cannot be dropped, because it has grants or objects elsewhere on this server.', login));
end $$;

-- Lets a login in, with no role yet. With `create_login` it must be new.
create function admit_login(login text, create_login boolean, verifier text) returns void language plpgsql as $$
declare
  id oid := (select oid from pg_roles where rolname = login);
begin
  if octet_length(login) not between 1 and 63 then perform fail('input', 'A login has from 1 to 63 bytes.'); end if;
  if create_login then
    if id is not null then perform fail('conflict', format('There is already a login named "%s" on this server.', login)); end if;
    perform alter_login('create role %I login password %L', login, verifier);
    id := (select oid from pg_roles where rolname = login);
  elsif id is null then
    perform fail('not-found', format('There is no login named "%s" on this server. To make one, add it with --create.', login));
  elsif pg_has_role(id, schema_owner(), 'member') then
    perform fail('refused', format('"%s" has the rights of the schema''s owner, so it is always Admin.', login));
  elsif not (select rolcanlogin from pg_roles where oid = id) then
    perform fail('refused', format('"%s" cannot log in. Roles are given to logins, and do not pass to members.', login));
  end if;
  insert into logins values (login, create_login, server_id(), id::bigint) on conflict do nothing;
  if found then perform grant_access(login); end if;
end $$;

-- { login, add?: [{ role, group }], remove?: [{ role, group }], create?, verifier? }. A null group is all groups.
create function change_user(change jsonb) returns void language plpgsql security definer as $$
declare
  who text := change ->> 'login';
  old jsonb;
  item record;
  given roles;
begin
  perform begin_role_change();
  old := roles_of(who);
  if change ? 'add' then perform admit_login(who, coalesce((change -> 'create')::boolean, false), change ->> 'verifier'); end if;
  for item in select * from jsonb_to_recordset(change -> 'remove') r (role text, "group" text) loop
    given := role_named(item.role);
    perform require_each(given.rights, item."group");
    delete from role_grants where login = who and role = given.name and group_name is not distinct from item."group";
    if not found then
      perform fail('not-found', format('"%s" does not hold the role %s for %s.', who, given.name,
        coalesce('the group "' || item."group" || '"', 'all groups')));
    end if;
  end loop;
  for item in select * from jsonb_to_recordset(change -> 'add') r (role text, "group" text) loop
    given := role_named(item.role);
    if item."group" = system_group() then
      perform fail('input', format('The group "%s" is for Belfry''s own tasks, which only Admins of all groups see.', system_group()));
    elsif item."group" is not null and given.rights <@ whole_database_rights() then
      perform fail('input', format('The rights of %s are over the whole database, so it cannot be held for one group.', given.name));
    end if;
    perform require_each(given.rights, item."group");
    insert into role_grants values (who, given.name, item."group") on conflict do nothing;
  end loop;
  insert into audit (action, subject, before, after)
  select case old when '[]' then 'user.add' else 'user.edit' end, who, nullif(old, '[]'), roles_of(who) where old <> roles_of(who);
end $$;

create function require_made_here(login name) returns void language plpgsql as $$
begin
  if not exists (select from admitted_logins where name = login and made_here and not pg_has_role(present_id, schema_owner(), 'member')) then
    perform fail('refused', format('Belfry did not create the login "%s", so it leaves it to the database''s administrator.', login));
  end if;
end $$;

create function remove_user(login text, drop_login boolean) returns void language plpgsql security definer as $$
begin
  perform begin_role_change();
  perform require_rights_of(login);
  if drop_login then perform require_made_here(login); end if;
  insert into audit (action, subject, before, after)
  values ('user.remove', login, roles_of(login), case when drop_login then '{"login": "dropped"}'::jsonb end);
  delete from logins where name = login;
  perform revoke_access(login);
  if drop_login then perform alter_login('drop role %I', login); end if;
end $$;

-- Anyone may change their own.
create function set_password(login text, verifier text) returns void language plpgsql security definer as $$
begin
  perform require_member();
  if login is distinct from session_user::text then
    perform begin_role_change();
    perform require_rights_of(login);
    perform require_made_here(login);
  end if;
  perform alter_login('alter role %I password %L', login, coalesce(verifier, ''));
  insert into audit (action, subject) values ('user.password', login);
end $$;

create function list_users() returns json language plpgsql stable security definer as $$
begin
  perform require('roles');
  return array_to_json(
    json_build_object('login', pg_get_userbyid(schema_owner()), 'owner', true, 'madeHere', false,
      'roles', '[{"role": "Admin", "group": null}]'::json)
    || array(select json_build_object('login', name, 'owner', false, 'madeHere', made_here, 'roles', roles_of(name))
             from admitted_logins order by name));
end $$;

create function list_roles() returns json language plpgsql stable security definer as $$
begin
  perform require('roles');
  return array_to_json(array(
    select json_build_object('name', r.name, 'rights', rights, 'builtIn', built_in, 'users', (
      select count(distinct login) from role_grants where role = r.name and login in (select name from admitted_logins)))
    from roles r order by not built_in, case when built_in then -cardinality(rights) end, r.name));
end $$;

create function save_role(role_name text, new_rights text[], is_new boolean) returns void language plpgsql security definer as $$
declare
  old roles;
begin
  perform begin_role_change();
  if is_new and exists (select from roles where lower(name) = lower(role_name)) then
    perform fail('conflict', format('There is already a role named "%s".', role_name));
  end if;
  if not is_new then old := role_named(role_name); end if;
  if old.built_in then perform fail('refused', format('%s is built in, and cannot be changed. Make a role of your own.', old.name)); end if;
  if (cardinality(new_rights) > 0 and new_rights <@ (role_named('Admin')).rights and char_length(role_name) between 1 and 200) is not true then
    perform fail('input', 'A role needs a name, and one or more of the known rights.');
  end if;
  perform require_each(new_rights || old.rights);
  if new_rights = old.rights then return; end if;
  insert into roles values (coalesce(old.name, role_name), new_rights) on conflict (name) do update set rights = excluded.rights;
  insert into audit (action, subject, before, after)
  values (case when is_new then 'role.create' else 'role.edit' end, coalesce(old.name, role_name), to_jsonb(old.rights), to_jsonb(new_rights));
end $$;

create function delete_role(role_name text) returns void language plpgsql security definer as $$
declare
  old roles;
  holder name;
begin
  perform begin_role_change();
  old := role_named(role_name);
  if old.built_in then perform fail('refused', format('%s is built in, and cannot be deleted.', old.name)); end if;
  select login into holder from role_grants where role = old.name order by login limit 1;
  if found then perform fail('refused', format('The role "%s" cannot be deleted while "%s" holds it.', old.name, holder)); end if;
  delete from roles where name = old.name;
  insert into audit (action, subject, before) values ('role.delete', old.name, to_jsonb(old.rights));
end $$;
