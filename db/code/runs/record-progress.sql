-- Every write here can be repeated without harm, since a Doer repeats one whose outcome it did not learn.

-- What a launcher kept for a dead Doer is a process's whole output again, cut at other places.
create function clear_replaced_output(outputs jsonb) returns void language plpgsql as $$
declare
  chunk record;
begin
  for chunk in
    select o.id, c.attempt, c."offset" as first, c."offset" + octet_length(c.text) as after
    from jsonb_to_recordset(outputs) o (id bigint, chunks jsonb),
      jsonb_to_recordset(o.chunks) c (attempt integer, "offset" bigint, text text, replaces boolean)
    where c.replaces order by c."offset"
  loop
    delete from run_output where run_id = chunk.id and attempt = chunk.attempt
      and start_offset >= chunk.first and start_offset < chunk.after;
    update run_output
    set text = convert_from(
      substr(convert_to(text, 'UTF8'), 1, (chunk.first - start_offset)::integer), 'UTF8')
    where run_id = chunk.id and attempt = chunk.attempt
      and start_offset < chunk.first and start_offset + octet_length(text) > chunk.first;
  end loop;
end $$;

-- Keeps the head and the tail of each attempt, half the limit each.
create function store_output(outputs jsonb) returns void language plpgsql as $$
begin
  if outputs @? '$[*].chunks[*].replaces' then perform clear_replaced_output(outputs); end if;
  insert into run_output (run_id, attempt, start_offset, text)
  select o.id, c.* from jsonb_to_recordset(outputs) o (id bigint, chunks jsonb),
    jsonb_to_recordset(o.chunks) c (attempt integer, "offset" bigint, text text)
  on conflict do nothing;
  delete from run_output stored using (
    select o.id, c.attempt, max(c."offset" + octet_length(c.text)) as size, max(o."limitBytes") as most
    from jsonb_to_recordset(outputs) o (id bigint, "limitBytes" bigint, chunks jsonb),
      jsonb_to_recordset(o.chunks) c (attempt integer, "offset" bigint, text text)
    group by 1, 2
  ) latest
  -- `any (array[...])` keeps this a lookup for each run, whatever the statistics say.
  where latest.size > latest.most
    and stored.run_id = any (array[latest.id]) and stored.attempt = latest.attempt
    and stored.start_offset >= latest.most / 2
    and stored.start_offset + octet_length(stored.text) <= latest.size - latest.most / 2;
end $$;

-- `outputs` has { id, limitBytes, chunks } for each run. Returns the runs whose output was set aside.
create function doer_store_output(doer bigint, outputs jsonb) returns bigint[]
language plpgsql security definer as $$
begin
  perform require('doer');
  -- After a restore, these ids may name other runs.
  if not exists (select from doers where id = doer) then
    perform fail('refused', 'The database does not know this Doer, so it takes no output from it.');
  end if;
  perform run_phase('output', null, ids_in(outputs), outputs), changed();
  return array(select item_id from set_aside where phase = 'output');
end $$;

-- Returns the runs that could not be written now.
create function record_progress(doer bigint, updates jsonb) returns bigint[] language plpgsql as $$
declare
  written bigint[];
begin
  with updated as (
    update live_runs l set
      started_at = coalesce(l.started_at, from_ms(u."startedAt")),
      attempt_started_at = from_ms(u."startedAt"),
      overdue = u.overdue,
      was_overdue = l.was_overdue or u."wasOverdue",
      report = u.report
    from jsonb_to_recordset(updates) u (
      id bigint, attempt integer, "startedAt" double precision, overdue boolean, "wasOverdue" boolean,
      report jsonb)
    -- `is not distinct from` keeps the planner off the index on `doer_id`,
    -- which would read all this Doer's runs for each.
    where l.id = any (array[(
      select id from live_runs
      where id = u.id and (attempt, doer_id) is not distinct from (u.attempt, doer)
      for update skip locked)])
    returning l.id
  )
  select coalesce(array_agg(id), '{}') into written from updated;
  perform changed();
  if cardinality(written) = jsonb_array_length(updates) then return '{}'; end if;
  return array(
    select l.id from jsonb_to_recordset(updates) u (id bigint, attempt integer)
    cross join lateral (select * from live_runs where id = u.id and attempt = u.attempt offset 0) l
    where l.id <> all (written) and (l.doer_id = doer or l.batch_id is not null));
end $$;
