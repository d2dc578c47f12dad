-- What a Doer's journal proves once that Doer is gone.

-- A Doer that cannot write to its journal says so before it begins a job.
create function doer_void_journal(doer bigint, first_whole_part integer) returns void
language plpgsql security definer as $$
begin
  perform require('doer');
  update doers d set first_whole_part = greatest(d.first_whole_part, doer_void_journal.first_whole_part)
  where d.id = doer;
end $$;

-- The runs that a Doer has, or had when they were lost.
create function runs_left_by(doer bigint) returns table (id bigint, attempt integer, has_begun boolean)
language sql stable as $$
  select id, attempt, attempt_started_at is not null from belfry.live_runs
  where doer_id = doer and state = 'started'
  union all
  select run_id, (run ->> 'attempt')::integer, run ->> 'attempt_started_at' is not null
  from belfry.lost_jobs where doer_id = doer
$$;

-- `begun` lists { id, attempt } for every job that the Doer may have begun, and whose result is not here.
-- Returns the runs that never began and could not be handed back now.
create function hand_back_all_but(gone doers, begun jsonb) returns bigint[] language plpgsql as $$
declare
  unbegun bigint[];
begin
  perform settle_batches(gone, '{}');
  unbegun := array(
    select id from (
      select id, attempt from runs_left_by(gone.id) where not has_begun
      except select * from jsonb_to_recordset(begun) b (id bigint, attempt integer)) attempts);
  if unbegun <> '{}' and try_flow_turn() then
    perform run_phase('hand-back', null, array(
      select unnest(unbegun) except select unnest(resting_items('hand-back'))));
  end if;
  return array(select id from runs_left_by(gone.id) intersect select unnest(unbegun));
end $$;

-- `proof` is { part?, begun?, hasEnded }, from a Doer that has sent the results in the other's journal.
-- With `begun`, the other is known to be dead. Without, its lease must run out too.
-- `hasEnded` says that no process of its jobs is left.
-- Returns { isGone, runsLeft }: whether it is given up, and how many of its runs are live or in doubt.
create function doer_report_death(doer bigint, proof jsonb) returns json
language plpgsql security definer as $$
declare
  dead doers;
  has_ended boolean := proof -> 'hasEnded';
  unbegun bigint[] := '{}';
begin
  perform take_turn();
  select * into dead from doers where id = doer;
  if not found then return json_build_object('isGone', true, 'runsLeft', 0); end if;
  if proof ? 'begun' and (proof -> 'part')::integer >= dead.first_whole_part then
    -- A call of its own that is still on the way must claim nothing.
    update doers set stop_request = coalesce(stop_request, 'drain'),
      status = case when status = 'stopped' then status when has_ended then 'lost'
        when status = 'alive' then 'draining' else status end
    where id = doer returning * into dead;
    unbegun := hand_back_all_but(dead, proof -> 'begun');
  end if;
  if has_ended and dead.status in ('lost', 'stopped') then
    perform run_phase('lose-dead', null, array(
      select id from runs_left_by(doer)
      except select unnest(unbegun || resting_items('lose-dead'))));
  end if;
  perform changed(), wake_doers('review');
  return json_build_object(
    'isGone', dead.status in ('lost', 'stopped'),
    'runsLeft', (select count(*) from runs_left_by(doer)) + (
      select count(*) from batch_claims c where doer_id = doer and (
        select true from live_runs
        where batch_id = c.batch_id and batch_position >= c.first_position and batch_position < c.end_position
        limit 1)));
end $$;
