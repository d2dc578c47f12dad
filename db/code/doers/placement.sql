create function may_run(doer doers, run_on text, needs_key boolean, request_id bigint) returns boolean
language sql immutable
return (run_on is null or run_on = any (doer.tags)) and (doer.has_key or not needs_key)
  and (doer.only_request is null or doer.only_request = request_id);

-- The Doers that would take new work now.
create view ready_doers as
select * from doers where status = 'alive' and last_seen > call_time() - (select lease from settings);

-- Whether a Doer that may start this run is alive.
create function has_doer_for(run_id bigint) returns boolean language sql stable security definer
return not exists (
  select from live_runs l
  where l.id = run_id and (l.state <> 'started' or l.doer_id is null) and may('run', l.group_name)
    and find_doer_obstacle(l.run_on, l.needs_key, l.request_id) <> 'no-slot');
