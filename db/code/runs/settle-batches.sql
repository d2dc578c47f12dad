-- `doer_ids` has the claimant of each run.
create function copy_claims(ids bigint[], doer_ids jsonb) returns void language plpgsql as $$
begin
  update live_runs l
  set state = 'started', doer_id = (doer_ids ->> (claimed.place::integer - 1))::bigint,
    batch_id = null, batch_position = null
  from unnest(ids) with ordinality claimed (id, place)
  -- `any (array[...])` keeps this a lookup for each run, whatever the statistics say.
  where l.id = any (array[(
    select id from live_runs where id = claimed.id and batch_id is not null for update skip locked)]);
  perform changed();
end $$;

create function release_from_batches(ids bigint[]) returns void language plpgsql as $$
begin
  update live_runs set batch_id = null, batch_position = null
  where id = any (array(select id from live_runs where id = any (ids) for update skip locked));
end $$;

-- Copies claims to their runs, and turns what nobody claimed in time into runs that are judged one by one.
create function settle_batches(me doers, held bigint[]) returns void language plpgsql as $$
declare
  now timestamptz := precise_clock();
  due bigint[] := array(select id from batches where due_at <= now);
  closed bigint[];
  claimed record;
begin
  if due = '{}' then return; end if;
  with closing as (
    update batches set size = taken
    where id = any (due) and (id = any (held) or due_at < now - interval '900 ms') returning id
  )
  select coalesce(array_agg(id), '{}') into closed from closing;

  -- Another Doer's fresh claims are left to it: a short job's row is better deleted than updated first.
  select array_agg(run.id) as ids, jsonb_agg(c.doer_id) as doer_ids into claimed
  from batch_claims c cross join lateral (
    select id from live_runs
    where batch_id = c.batch_id and batch_position >= c.first_position and batch_position < c.end_position
    offset 0) run
  where c.batch_id = any (due) and (c.doer_id = me.id or c.batch_id = any (closed))
    and run.id <> all ((select resting_items('copy-claim'))::bigint[]);
  perform run_phase('copy-claim', me, claimed.ids, claimed.doer_ids);

  if closed <> '{}' then
    perform run_phase('unbatch', me, array(
      select run.id from batches b
      cross join lateral (
        select id from live_runs where batch_id = b.id and batch_position >= b.size offset 0
      ) run
      where b.id = any (closed) and run.id <> all ((select resting_items('unbatch'))::bigint[])));
  end if;

  with emptied as (
    delete from batches where id = any (array(
      select id from batches b
      where id = any (due) and taken = size
        and (select true from live_runs where batch_id = b.id limit 1) is null
      for update skip locked))
    returning id
  )
  delete from batch_claims where batch_id = any (array(select id from emptied));
end $$;
