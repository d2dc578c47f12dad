create function log_agents() returns setof jsonb language sql stable
begin atomic
  select jsonb_path_query(value, 'lax $.log.agents[*] ? (exists(@.file) || exists(@.module))') from settings;
end;

create function log_agent_key(agent jsonb) returns text language sql immutable
return coalesce(agent ->> 'file', agent ->> 'module') || coalesce(' on ' || (agent ->> 'runOn'), '');

create function is_trouble(event text) returns boolean language sql immutable
return event in ('error', 'killed', 'lost', 'missed', 'skipped', 'expired', 'overdue', 'retrying', 'unusable');

create function write_log(written log_step[]) returns void language plpgsql as $$
declare
  log jsonb := (select value -> 'log' from settings);
begin
  if coalesce(cardinality(written), 0) = 0 then return; end if;
  if log -> 'database' is distinct from 'false' then
    insert into log_pages (group_name, task_ids, earliest, troubled, steps)
    select (step).group_name, array_agg((step).task_id), min(least((step).started_at, (step).at)),
      bool_or(is_trouble((step).event)), array_agg(step)
    from (select step, row_number() over () as place from unnest(written) step) numbered
    group by place / 1000, 1 order by place / 1000;
  end if;
  if log ? 'agents' then
    insert into log_queue (agent, steps)
    select key, written[first:first + 499]
    from (select distinct log_agent_key(agent) from log_agents() agent) agents (key), generate_series(1, cardinality(written), 500) first
    order by first;
  end if;
end $$;

-- Every run that ends, or ends anew, passes through here. `starts` has, for each, the start if that is not yet in the log.
create function record_endings(ended runs[], starts timestamptz[] default null) returns void language plpgsql as $$
begin
  if ended is null then return; end if;
  perform note_endings(ended);
  perform write_log(array(
    select (r.ended_at, r.status, case when r.status not in ('missed', 'skipped') or (select count from runs where id = r.id) > 0 then r.id end,
      r.task_id, r.revision_id, r.group_name, (select status from tasks where id = r.task_id),
      coalesce(hosts ->> r.doer_id::text, r.doer),
      case when r.count > 1 then concat(r.count, ' planned times. ', r.message) else left(r.message, 500) end, r.unlogged_start)::log_step
    from (select (e.run).*, e.unlogged_start from (select unnest(ended) as run, unnest(starts) as unlogged_start) e) r,
      (select jsonb_object_agg(id, host) from doers where status in ('alive', 'draining')) d (hosts)
    where r.cause is distinct from 'idle'));
end $$;

create function log_audited() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  perform write_log(array(
    select (a.at, e.event, (a.after ->> 'run')::bigint, a.task_id, t.revision_id, t.group_name,
      case when e.event in ('suspended', 'activated') then a.after ->> 'status' else t.status end, null,
      concat('By ', a.login, coalesce(': ' || (a.after ->> 'reason'), '.')), null)::log_step
    from added a
    join (values ('task.create', 'created'), ('task.edit', 'edited'), ('task.suspend', 'suspended'), ('task.activate', 'activated'),
      ('task.delete', 'deleted'), ('run.request', 'requested'), ('run.rerun', 'requested')) e (action, event) using (action)
    cross join lateral (select * from tasks where id = a.task_id offset 0) t));
  return null;
end $$;

create trigger log_audited after insert on audit referencing new table as added
  for each statement execute function log_audited();

-- A change of status that nobody asked for: a schedule ran out, or a definition cannot be used.
create function log_status_change() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  perform write_log(array[(precise_clock(), case new.status when 'error' then 'unusable' else new.status end, null, new.id,
    new.revision_id, new.group_name, new.status, null, left(new.error, 500), null)::log_step]);
  return null;
end $$;

create trigger log_status after update of has_future, error on tasks for each row
  when (new.status <> old.status and new.revision_id = old.revision_id and new.suspended_at is not distinct from old.suspended_at)
  execute function log_status_change();

-- A log agent runs code, or writes a file, on a Doer.
create function check_log_agents() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  perform require('edit-code');
  perform set_alert('log-agent', target, false, 'It was removed.') from alarms
  where task_id = 0 and topic = 'log-agent' and resolved_at is null and target not in (select log_agent_key(agent) from log_agents() agent);
  return null;
end $$;

create trigger check_log_agents after update on settings for each row
  when (new.value #> '{log,agents}' is distinct from old.value #> '{log,agents}') execute function check_log_agents();
