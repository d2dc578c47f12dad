-- Up to `most` waiting runs that this Doer could start, oldest first.
-- A Doer passes over a row that a person holds, and the runs that are paced by `paced`.
create function runs_to_claim(me doers, most integer, paced interval, now timestamptz) returns bigint[]
language plpgsql as $$
begin
  return array(
    select id from live_runs l
    where state = 'waiting' and hold is null and due_at <= now and may_run(me, run_on, needs_key, request_id)
      and (lock_name is not null or not is_paced(period_of_run(l), paced))
      and (expires_at is null or expires_at > now)
      and (lock_name is null or (select true from held_locks where name = l.lock_name) is null)
      and (
        not heeds_maintenance(trigger)
        or (select true from maintenance_at(group_name, now) limit 1) is null)
      and id <> all ((select resting_items('claim'))::bigint[])
    order by due_at, id limit most for update skip locked);
end $$;

-- Gives each free lock to the oldest of these runs that wants it. Returns the runs that got one.
create function take_locks(ids bigint[]) returns bigint[] language plpgsql as $$
declare
  holders bigint[];
begin
  with locked as (
    insert into held_locks (name, run_id)
    select distinct on (lock_name) lock_name, id from live_runs
    where id = any (ids) and lock_name is not null order by lock_name, due_at, id
    on conflict do nothing returning run_id
  )
  select array_agg(run_id) into holders from locked;
  return holders;
end $$;

-- Starts on this Doer those of the runs that want no lock, or get theirs. Returns them.
create function claim_runs(me doers, ids bigint[], holders bigint[] default null) returns bigint[]
language plpgsql as $$
declare
  claimed bigint[];
begin
  with started as (
    update live_runs set state = 'started', doer_id = me.id, expires_at = null
    where id = any (ids) and (lock_name is null or id = any (holders))
    returning id
  )
  select coalesce(array_agg(id), '{}') into claimed from started;
  if holders is null and cardinality(claimed) < cardinality(ids) then
    holders := take_locks(ids);
    if holders is not null then claimed := claimed || claim_runs(me, holders, holders); end if;
  end if;
  return claimed;
end $$;

-- Paced runs get the slots that others leave.
create function fill_slots(me doers, free integer, paced interval) returns bigint[]
language plpgsql as $$
declare
  wanted bigint[];
  started bigint[];
  claimed bigint[] := '{}';
begin
  while free > 0 loop
    wanted := runs_to_claim(me, free, paced, precise_clock());
    exit when wanted = '{}';
    started := run_phase('claim', me, wanted);
    claimed := claimed || started;
    free := free - cardinality(started);
    -- Runs that want one lock crowd out others, so a claim that left some out is followed by another.
    exit when cardinality(started) in (0, cardinality(wanted));
  end loop;
  return case when paced is null then claimed else claimed || fill_slots(me, free, null) end;
end $$;

-- System tasks need no slot, since they must tell of the very jobs that hold them all.
create function claim_system_runs(me doers, now timestamptz) returns bigint[] language plpgsql as $$
begin
  return run_phase('claim', me, array(
    select l.id from unnest(array(select id from tasks where group_name = system_group())) system (task_id)
    cross join lateral (
      select id from live_runs
      -- `is not distinct from` keeps this a lookup by task, however many others wait.
      where task_id = system.task_id and state is not distinct from 'waiting' and hold is null
        and due_at <= now and may_run(me, run_on, needs_key, request_id)
        and id <> all ((select resting_items('claim'))::bigint[])
      for update skip locked) l));
end $$;
