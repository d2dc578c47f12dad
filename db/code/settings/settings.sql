-- Addresses, servers and paths are only for those who set or use them.
create view current_settings with (security_barrier) as
select version, case
  when may('settings') or may('doer') then value
  else (select coalesce(jsonb_object_agg(key, item), '{}') from jsonb_each(value) entry (key, item)
        where key in ('heartbeat', 'lease', 'outputLimitMb', 'retention'))
  end as value
from settings where is_member();

-- Sets the keys given, and removes those that are null.
create function save_settings(patch jsonb) returns void language plpgsql as $$
declare
  old jsonb;
  new jsonb;
begin
  perform require('settings');
  select value into old from settings for update;
  select coalesce(jsonb_object_agg(key, value), '{}') into new
  from jsonb_each(old || patch) where value <> 'null';
  if new = old then return; end if;
  perform require_secrets_in_settings(old, new);
  update settings set value = new, version = version + 1;
  insert into audit (action, subject, before, after) values ('settings.edit', 'settings', old, new);
end $$;
