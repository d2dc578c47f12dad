create function log_agents() returns setof jsonb language sql stable
begin atomic
  select jsonb_path_query(value, 'lax $.log.agents[*] ? (exists(@.file) || exists(@.module))') from settings;
end;

create function log_agent_key(agent jsonb) returns text language sql immutable
return coalesce(agent ->> 'file', agent ->> 'module') || coalesce(' on ' || (agent ->> 'runOn'), '');

-- A log agent runs code, or writes a file, on a Doer.
create function check_log_agents() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  perform require('edit-code');
  perform set_alert('log-agent', target, false, 'It was removed.') from alarms
  where task_id = 0 and topic = 'log-agent' and resolved_at is null
    and target not in (select log_agent_key(agent) from log_agents() agent);
  return null;
end $$;

create trigger check_log_agents after update on settings for each row
  when (new.value #> '{log,agents}' is distinct from old.value #> '{log,agents}')
  execute function check_log_agents();
