-- Every write here can be repeated without harm, since a Doer repeats one whose outcome it did not learn.

create function doer_store_output(doer bigint, chunks jsonb, limit_bytes bigint) returns void
language plpgsql security definer as $$
begin
  perform require('doer');
  -- After a restore, these ids may name other runs.
  if not exists (select from doers where id = doer) then
    perform fail('refused', 'The database does not know this Doer, so it takes no output from it.');
  end if;
  insert into run_output (run_id, attempt, start_offset, text)
  select * from jsonb_to_recordset(chunks) c (id bigint, attempt integer, "offset" bigint, text text)
  on conflict do nothing;
  -- Keeps the head and the tail, half the limit each.
  delete from run_output o using (
    select id, attempt, max("offset" + octet_length(text)) as size
    from jsonb_to_recordset(chunks) c (id bigint, attempt integer, "offset" bigint, text text) group by 1, 2
  ) latest
  where latest.size > limit_bytes and o.run_id = any (array[latest.id]) and o.attempt = latest.attempt
    and o.start_offset >= limit_bytes / 2 and o.start_offset + octet_length(o.text) <= latest.size - limit_bytes / 2;
  perform changed();
end $$;

-- Returns the runs that could not be written now.
create function record_progress(doer bigint, updates jsonb) returns bigint[] language plpgsql as $$
declare
  written bigint[];
begin
  with updated as (
    update live_runs l set started_at = coalesce(l.started_at, from_ms(u."startedAt")),
      attempt_started_at = from_ms(u."startedAt"), overdue = u.overdue, was_overdue = l.was_overdue or u."wasOverdue", report = u.report
    from jsonb_to_recordset(updates) u (id bigint, attempt integer, "startedAt" double precision, overdue boolean, "wasOverdue" boolean, report jsonb)
    where l.id = any (array[(
      select id from live_runs where id = u.id and (attempt, doer_id) is not distinct from (u.attempt, doer) for update skip locked)])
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

create type run_result as (
  id bigint,
  attempt integer,
  "doerId" bigint,
  doer text,
  status text,
  cause text,
  message text,
  "exitCode" bigint,
  "startedAt" double precision,
  "endedAt" double precision,
  "wasOverdue" boolean,
  report jsonb
);

create function ending_of(result run_result) returns run_ending language sql immutable
return (result.id, result.status, result.cause, result.message, result."exitCode", from_ms(result."startedAt"),
  from_ms(result."endedAt"), result."doerId", result.doer, result.report, coalesce(result."wasOverdue", false), null)::run_ending;

-- Puts runs that ended in an error back to wait for their next attempt.
create function plan_next_attempts(results run_result[]) returns void language plpgsql as $$
begin
  update live_runs l set state = 'waiting', attempt = l.attempt + 1, doer_id = null, batch_id = null, batch_position = null,
    started_at = coalesce(l.started_at, from_ms(e."startedAt")), attempt_started_at = null, report = null,
    overdue = false, was_overdue = l.was_overdue or coalesce(e."wasOverdue", false),
    due_at = from_ms(e."endedAt") + interval '1 second' * least(
      coalesce(extract(epoch from r.attempt_delay), 0)::double precision * coalesce(r.attempt_backoff, 1)::double precision ^ (l.attempt - 1),
      greatest(extract(epoch from r.attempt_delay), 7 * 86400)),
    earlier_attempts = coalesce(l.earlier_attempts, '[]') || jsonb_build_object(
      'attempt', l.attempt, 'doer', e.doer, 'message', e.message, 'exitCode', e."exitCode",
      'startedAt', utc_text(from_ms(e."startedAt")), 'endedAt', utc_text(from_ms(e."endedAt")))
  from unnest(results) e, revisions r where l.id = any (array[e.id]) and r.id = any (array[l.revision_id]);
  delete from held_locks where run_id = any (array(select id from unnest(results)));
  perform changed();
end $$;

-- Results for runs that are not live: repeats, and late ones, which replace Lost. Returns those to send again.
create function record_late_results(results run_result[]) returns bigint[] language plpgsql as $$
declare
  result run_result;
  old runs;
  busy bigint[] := '{}';
begin
  foreach result in array results loop
    select * into old from runs where id = result.id and attempt = result.attempt and status = 'lost' for update skip locked;
    if found then
      perform amend_run(old, ending_of(result));
    elsif exists (select from runs where id = result.id and attempt = result.attempt and status = 'lost')
      or exists (select from live_runs where id = result.id and attempt = result.attempt
                 and (doer_id = result."doerId" or batch_id is not null)) then
      busy := busy || result.id;
    end if;
  end loop;
  return busy;
end $$;

-- `busy` lists the runs that could not be written now; `task_ids`, the tasks whose queues may move.
create function record_results(results jsonb, out busy bigint[], out task_ids bigint[]) language plpgsql as $$
declare
  endings run_ending[];
  retried run_result[];
  late run_result[];
  itemized boolean;
begin
  select array_agg(ending_of(e)) filter (where l.id is not null and not again), array_agg(e) filter (where again),
    array_agg(e) filter (where l.id is null), coalesce(array_agg(l.task_id) filter (where l.id is not null), '{}'),
    bool_or(e.report ? 'items')
  into endings, retried, late, task_ids, itemized
  from jsonb_populate_recordset(null::run_result, results) e
  left join lateral (
    select id, task_id, e.status = 'error' and killed_by is null
      and attempt < (select max_attempts from revisions where id = revision_id)
      and exists (select from tasks where id = task_id) as again
    from live_runs
    -- Only the Doer that claimed a run in a batch can have a result for it.
    where id = e.id and attempt = e.attempt and (doer_id = e."doerId" or batch_id is not null) for update skip locked
  ) l on true;

  if itemized then
    insert into run_items select item, e.id from jsonb_populate_recordset(null::run_result, results) e,
      jsonb_array_elements_text(e.report -> 'items') item where octet_length(item) <= 2000 on conflict do nothing;
  end if;
  perform end_runs(endings);
  if retried is not null then perform plan_next_attempts(retried); end if;
  busy := case when late is null then '{}' else record_late_results(late) end;
end $$;
