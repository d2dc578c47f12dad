-- Lets a step be written with named fields. The planner inlines it, so it costs no call.
create function make_log_step(
  at timestamptz,
  event text,
  task_id bigint,
  revision_id bigint,
  group_name text,
  task_status text,
  run_id bigint default null,
  host text default null,
  message text default null,
  started_at timestamptz default null
) returns log_step language sql immutable
return row(
  at, event, run_id, task_id, revision_id, group_name, task_status, host, message, started_at
)::log_step;

create function is_trouble(event text) returns boolean language sql immutable
return event in (
  'error', 'killed', 'lost', 'missed', 'skipped', 'expired', 'overdue', 'retrying', 'unusable');

-- A page holds at most 1,000 steps of one group. An agent's queue takes them 500 to a row.
create function write_log(written log_step[]) returns void language plpgsql as $$
declare
  log_settings jsonb := (select value -> 'log' from settings);
  is_paged boolean := log_settings -> 'database' is distinct from 'false';
  lone log_step := written[1];
begin
  if coalesce(cardinality(written), 0) = 0 then return; end if;
  -- Most calls bring one step, and setting up a grouping would cost more than the insert.
  if is_paged and cardinality(written) = 1 then
    insert into log_pages (group_name, task_ids, earliest, troubled, steps)
    values (
      lone.group_name, array[lone.task_id], least(lone.started_at, lone.at), is_trouble(lone.event), written);
  elsif is_paged then
    insert into log_pages (group_name, task_ids, earliest, troubled, steps)
    select
      (step).group_name,
      array_agg((step).task_id),
      min(least((step).started_at, (step).at)),
      bool_or(is_trouble((step).event)),
      array_agg(step)
    from (select step, row_number() over () as place from unnest(written) step) numbered
    group by place / 1000, (step).group_name order by place / 1000;
  end if;
  if log_settings ? 'agents' then
    insert into log_queue (agent, steps)
    select key, written[first:first + 499]
    from (select distinct log_agent_key(agent) from log_agents() agent) agents (key),
      generate_series(1, cardinality(written), 500) first
    order by first;
  end if;
end $$;

-- Every run that ends, or ends anew, passes through here. `starts` has, for each, the start if that is not
-- yet in the log.
create function record_endings(ended runs[], starts timestamptz[] default null) returns void
language plpgsql as $$
begin
  if ended is null then return; end if;
  perform note_endings(ended);
  perform write_log(array(
    select make_log_step(
      at => run.ended_at,
      event => run.status,
      -- A missed or skipped time may have been added to an earlier record, and have none of its own.
      run_id => case
        when run.status not in ('missed', 'skipped') or (select count from runs where id = run.id) > 0
        then run.id end,
      task_id => run.task_id,
      revision_id => run.revision_id,
      group_name => run.group_name,
      task_status => (select status from tasks where id = run.task_id),
      host => coalesce(host_by_doer ->> run.doer_id::text, run.doer),
      message => case
        when run.count > 1 then concat(run.count, ' planned times. ', run.message)
        else left(run.message, 500) end,
      started_at => run.unlogged_start)
    from (
      select (paired.run).*, paired.unlogged_start
      from (select unnest(ended) as run, unnest(starts) as unlogged_start) paired
    ) run,
      -- Read once for all the runs.
      (select jsonb_object_agg(id, host) as host_by_doer
       from doers where status in ('alive', 'draining')) hosts
    where run.cause is distinct from 'idle'));
end $$;
