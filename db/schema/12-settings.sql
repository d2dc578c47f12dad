create table settings (
  only_row boolean primary key default true check (only_row),
  value jsonb not null default '{}',
  version integer not null default 1,
  heartbeat interval not null generated always as (duration(coalesce(value ->> 'heartbeat', '2s'))) stored,
  -- Never under three heartbeats, so that one slow beat does not lose a Doer.
  lease interval not null generated always as (
    greatest(duration(coalesce(value ->> 'lease', '15s')), 3 * duration(coalesce(value ->> 'heartbeat', '2s')))
  ) stored
);
insert into settings default values;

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
  select coalesce(jsonb_object_agg(key, value), '{}') into new from jsonb_each(old || patch) where value <> 'null';
  if new = old then return; end if;
  perform require_secrets_in_settings(old, new);
  update settings set value = new, version = version + 1;
  insert into audit (action, subject, before, after) values ('settings.edit', 'settings', old, new);
end $$;
