-- The schema's conventions:
--   * Logins have no grants on tables. They call `security definer` functions, each of which checks a
--     right first, and read `security_barrier` views. Everything else is private.
--   * finish.sql pins each definer function's search_path, so names here are unqualified.
--   * A Doer never waits for a row that a person's open transaction may hold: it skips it, and returns.
create schema if not exists belfry;
set local search_path = belfry, pg_temp;

create table installation (
  only_row boolean primary key default true check (only_row),
  id uuid not null default gen_random_uuid(),
  format integer not null default 1,
  -- A restored or copied database plans nothing until someone resumes it.
  paused_since timestamptz,
  -- The public key that secrets are sealed to.
  doer_key text,
  -- While that is being rotated, they are sealed to the next one too, so that either opens them.
  next_key text
);
insert into installation default values;

create function format() returns integer language sql stable security definer
return (select format from installation);

-- Raises an error for the user to read. `detail` says where in the input the cause lies.
create function fail(kind text, message text, detail jsonb default null) returns void language plpgsql as $$
declare
  code text := case kind
    when 'input' then 'BF400' when 'forbidden' then 'BF403' when 'not-found' then 'BF404'
    when 'conflict' then 'BF409' when 'refused' then 'BF422' end;
begin
  if detail is null then raise exception using message = message, errcode = code; end if;
  raise exception using message = message, errcode = code, detail = detail::text;
end $$;

-- Planned times are whole milliseconds, so that they pass through JavaScript unchanged.
create function clock() returns timestamptz language sql volatile
return date_trunc('milliseconds', clock_timestamp());

create function to_ms(instant timestamptz) returns double precision language sql immutable
return round(date_part('epoch', instant - timestamptz 'epoch') * 1000000) / 1000;

create function from_ms(ms double precision) returns timestamptz language sql immutable
return to_timestamp(ms / 1000);

create function utc_text(instant timestamptz) returns text language sql stable
return to_char(instant at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

-- A task file's duration as elapsed time: `1d` is 24 hours, even across a clock change.
create function duration(spelled text) returns interval language sql immutable strict
return (
  select sum(part[1]::double precision * case part[2]
    when 'd' then interval '24 hours' when 'h' then interval '1 hour' when 'm' then interval '1 minute'
    when 's' then interval '1 second' else interval '1 millisecond' end)
  from regexp_matches(spelled, '([0-9.]+)(ms|d|h|m|s)', 'g') part
);

-- One JSON text, or a list of them, as an array.
create function text_list(value jsonb) returns text[] language sql immutable strict
return array(select item #>> '{}' from jsonb_path_query(value, 'lax $[*]') item);

-- Consoles poll the sum to learn that something changed. Writers only insert, so none waits for another.
create table changes (count bigint not null default 1)
with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);

create function changed() returns void language plpgsql as $$
begin
  insert into changes default values;
end $$;

-- A hint only: a Doer that does not hear it finds the same on its next heartbeat.
-- 'work': there may be something to start or kill. 'review': a held run may be free to go.
create function wake_doers(reason text) returns void language sql
return pg_notify('belfry_doers', reason);
