create function judge_steps(step_ids bigint[]) returns bigint[] language plpgsql as $$
declare
  step_id bigint;
begin
  foreach step_id in array step_ids loop perform judge_step(step_id); end loop;
  return step_ids;
end $$;

create function review_passes(task_ids bigint[]) returns void language plpgsql as $$
declare
  event flow_events;
begin
  for event in delete from flow_events where kind = 'review' and task_id = any (task_ids) returning * loop
    perform review_flow_runs(event);
  end loop;
end $$;

-- Works off one kind of event. Returns whether there were any.
create function take_flow_events(of_kind text, me doers, inout busy bigint[], out were_any boolean)
language plpgsql as $$
declare
  task_ids bigint[] := array(
    select distinct task_id from flow_events
    where kind = of_kind and task_id <> all (busy || (select resting_items('flow-' || of_kind))::bigint[]));
begin
  were_any := task_ids <> '{}';
  busy := busy || run_phase('flow-' || of_kind, me, task_ids);
end $$;

-- Steps are judged from the top down, so that none acts on a state above it that is about to change.
-- Returns whether there were any.
create function judge_topmost_steps(me doers) returns boolean language plpgsql as $$
declare
  step_ids bigint[];
begin
  with taken as (
    delete from steps_to_judge where ctid = any (array(
      select ctid from steps_to_judge
      where due_at = '-infinity'
        and depth = (
          select depth from steps_to_judge where due_at = '-infinity' order by due_at, depth limit 1
        )
      order by due_at, depth, step_id limit 500))
    returning step_id
  )
  select array_agg(distinct step_id) into step_ids from taken;
  if step_ids is null then return false; end if;
  if cardinality(run_phase('step', me, step_ids)) < cardinality(step_ids) then
    perform judge_soon(array[item_id], retry_at)
    from set_aside where phase = 'step' and item_id = any (step_ids);
  end if;
  return true;
end $$;

-- For whoever holds the flows' turn. It stops after `most_rounds`, and leaves the rest to the next call.
create function advance_flows(me doers, most_rounds integer) returns void language plpgsql as $$
declare
  kind text;
  taken record;
  busy bigint[] := '{}';
begin
  update steps_to_judge set due_at = '-infinity' where due_at > '-infinity' and due_at <= (select clock());
  if exists (select from flow_events) then
    foreach kind in array '{edit,adopt,run}'::text[] loop
      busy := (take_flow_events(kind, me, busy)).busy;
    end loop;
  end if;
  for round in 1..most_rounds loop
    continue when judge_topmost_steps(me);
    exit when not exists (select from flow_events);
    taken := take_flow_events('review', me, '{}');
    exit when not taken.were_any;
  end loop;
end $$;

-- When flows next have something to do.
create function flows_due_at() returns timestamptz language plpgsql stable as $$
begin
  return case
    when exists (
      select from flow_events e
      where not exists (
        select from set_aside
        where phase = 'flow-' || e.kind and item_id = e.task_id and retry_at > call_time())
    ) then '-infinity'
    else (select due_at from steps_to_judge order by due_at limit 1) end;
end $$;

-- A Doer never waits for the turn: whoever has it does this work too.
create function try_flow_turn() returns boolean language plpgsql as $$
begin
  perform from flow_turn for update skip locked;
  return found;
end $$;

-- A person's change sees all that came before it, and has its effect at once, with or without a Doer.
create function catch_up_flows(waits boolean default true) returns void language plpgsql as $$
begin
  if waits then perform from flow_turn for update; elsif not try_flow_turn() then return; end if;
  perform advance_flows(null, 100000);
end $$;
