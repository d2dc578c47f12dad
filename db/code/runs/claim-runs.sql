-- Up to `most` waiting runs that this Doer could start, oldest first. A Doer passes over a row that a person holds.
create function runs_to_claim(me doers, most integer, now timestamptz) returns bigint[] language plpgsql as $$
begin
  return array(
    select id from live_runs l
    where state = 'waiting' and hold is null and due_at <= now and may_run(me, run_on, needs_key, request_id)
      and (expires_at is null or expires_at > now)
      and (lock_name is null or (select true from held_locks where name = l.lock_name) is null)
      and (not heeds_maintenance(trigger) or (select true from maintenance_at(group_name, now) limit 1) is null)
      and id <> all ((select resting_items('claim'))::bigint[])
    order by due_at, id limit most for update skip locked);
end $$;

-- Starts them on this Doer, but only the oldest of those that want one lock. Returns those that it started.
create function claim_runs(me doers, ids bigint[]) returns bigint[] language plpgsql as $$
declare
  claimed bigint[];
begin
  with wanted as materialized (
    select id, due_at, lock_name from live_runs where id = any (ids)
  ), locked as (
    insert into held_locks (name, run_id)
    select distinct on (lock_name) lock_name, id from wanted where lock_name is not null order by lock_name, due_at, id
    on conflict do nothing returning run_id
  ), started as (
    update live_runs set state = 'started', doer_id = me.id, expires_at = null
    where id = any (array(select id from wanted where lock_name is null union all select run_id from locked))
    returning id
  )
  select coalesce(array_agg(id), '{}') into claimed from started;
  return claimed;
end $$;

create function fill_slots(me doers, free integer) returns bigint[] language plpgsql as $$
declare
  wanted bigint[];
  started bigint[];
  claimed bigint[] := '{}';
begin
  while free > 0 loop
    wanted := runs_to_claim(me, free, precise_clock());
    exit when wanted = '{}';
    started := run_phase('claim', me, wanted);
    claimed := claimed || started;
    free := free - cardinality(started);
    -- Runs that want one lock crowd out others, so a claim that left some out is followed by another.
    exit when cardinality(started) in (0, cardinality(wanted));
  end loop;
  return claimed;
end $$;
