-- One row for each Doer process. Its lease is `last_seen`.
create table doers (
  -- The Doer picks it at random, so that a restored database never mistakes one Doer for another.
  id bigint primary key,
  name text not null,
  host text not null,
  os text not null,
  version text not null,
  pid integer not null,
  login text not null default session_user,
  labels text[] not null,
  -- What `runOn` may name, in lower case: its name, host, OS and labels.
  tags text[] not null,
  slots integer not null,
  -- The public halves of the keys on its disk.
  keys text[] not null default '{}',
  has_key boolean not null default false,
  -- Set for a Doer that exists to carry out one request, and takes nothing else.
  only_request bigint,
  status text not null default 'alive' check (status in ('alive', 'draining', 'stopped', 'lost')),
  stop_request text check (stop_request in ('drain', 'force')),
  started_at timestamptz not null default clock_timestamp(),
  last_seen timestamptz not null default clock_timestamp(),
  -- Since when it has been in touch without a break.
  steady_since timestamptz not null default clock_timestamp(),
  -- How far its own clock is ahead of the database's.
  skew_ms double precision not null default 0
) with (fillfactor = 50);

create function may_run(doer doers, run_on text, needs_key boolean, request_id bigint) returns boolean
language sql immutable
return (run_on is null or run_on = any (doer.tags)) and (doer.has_key or not needs_key)
  and (doer.only_request is null or doer.only_request = request_id);

-- The Doers that would take new work now.
create view ready_doers as
select * from doers where status = 'alive' and last_seen > now() - (select lease from settings);

create table maintenance_windows (
  id bigint generated always as identity primary key,
  -- Null: every group.
  group_name text,
  starts_at timestamptz not null,
  ends_at timestamptz not null check (ends_at >= starts_at),
  reason text not null,
  created_by text not null default actor()
);
create index on maintenance_windows (ends_at);

create function maintenance_at(of_group text, instant timestamptz) returns setof maintenance_windows
language sql stable as $$
  select * from belfry.maintenance_windows w
  where w.ends_at > instant and w.starts_at <= instant
    and (w.group_name = of_group or w.group_name is null and of_group <> belfry.system_group())
$$;
