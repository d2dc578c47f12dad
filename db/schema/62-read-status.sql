-- A Doer that has gone is listed until another takes its name.
create view doer_list with (security_barrier) as
select * from (
  select d.id, d.name, d.host, d.os, d.version, d.pid, d.login, d.labels, d.tags, d.slots, d.has_key, d.skew_ms, d.started_at, d.last_seen,
    case when d.status <> 'stopped' and d.last_seen <= now() - (select lease from settings) then 'lost' else d.status end as status,
    (select count(*) from live_runs where doer_id = d.id and state = 'started'
      and covers((select scope('view') || scope('doer')), group_name)) as running
  from doers d where d.only_request is null and (select is_member())
) listed
where status in ('alive', 'draining') or not exists (select from doers where name = listed.name and started_at > listed.started_at and only_request is null);

create view maintenance_list with (security_barrier) as
select w.*, (
  select coalesce(sum(count), 0)::bigint from runs
  where maintenance_id = w.id and covers((select scope('view')), group_name)) as passed_over
from maintenance_windows w
where case when w.group_name is null then (select is_member()) else covers((select scope('view')), w.group_name) end;

-- Whether a Doer that may start this run is alive.
create function has_doer_for(run_id bigint) returns boolean language sql stable security definer
return not exists (
  select from live_runs l where l.id = run_id and l.state <> 'started' and may('run', l.group_name) and not exists (
    select from doers d where d.id in (select id from ready_doers) and may_run(d, l.run_on, l.needs_key, l.request_id)));

-- The one small query of a console's heartbeat.
create function pulse() returns json language plpgsql stable security definer as $$
begin
  perform require_member();
  return (
    select json_build_object(
      'now', utc_text(clock_timestamp()),
      'changes', (select coalesce(sum(count), 0) from changes),
      'doersAlive', (select count(*) from ready_doers where only_request is null),
      'openAlarms', count_open_alarms(),
      'pausedSince', utc_text(i.paused_since),
      'heartbeatMs', extract(epoch from s.heartbeat) * 1000,
      'inMaintenance', exists (
        select from maintenance_windows where ends_at > now() and starts_at <= now() and (group_name is null or may('view', group_name))))
    from installation i, settings s);
end $$;

-- Who this login is, and for each right the groups in which it holds it.
create function describe_session() returns json language plpgsql stable security definer as $$
begin
  return json_build_object(
    'login', actor(),
    'owner', is_owner(),
    'installationId', (select id from installation),
    'scopes', (select json_object_agg(needed, scope(needed)) from roles, unnest(rights) needed where name = 'Admin'));
end $$;
