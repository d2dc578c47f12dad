create function claim_json(run live_runs) returns json language sql stable
return json_build_object('id', run.id, 'revisionId', run.revision_id, 'plannedAt', to_ms(run.planned_at),
  'nominalAt', to_ms(run.nominal_at), 'businessDate', run.business_date, 'attempt', run.attempt, 'target', run.target,
  'fromMember', run.from_member);

-- What this Doer should kill, and get ready for, and when it should call again if nothing tells it to sooner.
create function outlook(me doers, after_batch bigint, now timestamptz) returns json language plpgsql as $$
begin
  return json_build_object(
    'kills', array(select json_build_object('id', id, 'by', killed_by) from live_runs
                   where doer_id = me.id and state = 'started' and killed_by is not null),
    'batches', array(
      select json_build_object('id', id, 'dueAt', to_ms(due_at), 'size', size) from batches
      where id > after_batch and taken < size and may_run(me, run_on, needs_key, 0) order by id limit 1000),
    'wakeAt', to_ms(least(
      -- One that is due already was more than this call admits, or is locked.
      (select greatest(planned_at, now + interval '20 ms' * (planned_at <= now)::integer) from live_runs
       where state = 'staged' and batch_id is null and may_run(me, run_on, needs_key, request_id) and me.status = 'alive'
       order by planned_at limit 1),
      (select due_at from live_runs where state = 'waiting' and hold is null and due_at > now order by due_at limit 1),
      (select expires_at from live_runs where expires_at > now order by expires_at limit 1),
      (select due_at + interval '901 ms' from batches where due_at > now - interval '900 ms' order by due_at limit 1))),
    'planAt', case when me.only_request is null and (select paused_since is null from installation) then to_ms(least(
      (select plan_at from plans where not stale order by plan_at limit 1),
      (select now from plans where stale order by next_at nulls first limit 1))) end);
end $$;

create function heartbeat_answer(me doers, beat jsonb, now timestamptz) returns json language plpgsql as $$
begin
  return (
    select json_build_object(
      'installationId', i.id,
      'format', i.format,
      'peers', (select count(*) from ready_doers where only_request is null),
      'heartbeatMs', extract(epoch from s.heartbeat) * 1000,
      'leaseMs', extract(epoch from s.lease) * 1000,
      'settingsVersion', s.version,
      'settings', case when s.version is distinct from (beat ->> 'settingsVersion')::integer then s.value end,
      'nextLeaseEnd', (select to_ms(min(greatest(last_seen, me.steady_since) + s.lease)) from doers where status in ('alive', 'draining')),
      -- Claims whose answer may never have reached the Doer.
      'unstarted', (select coalesce(json_agg(claim_json(l)), '[]') from live_runs l
                    where doer_id = me.id and state = 'started' and attempt_started_at is null))
    from installation i, settings s);
end $$;

-- A Doer's one regular call: it hands in what happened, and takes what there is to do.
-- { results?, moreResults?, progress?, held?, heartbeat?, review?, look?, draining?, free, afterBatch }
create function doer_sync(doer bigint, request jsonb) returns json language plpgsql security definer as $$
declare
  me doers;
  now timestamptz;
  busy bigint[] := '{}';
  held bigint[] := '{}';
  moved bigint[];
  stirred boolean := request ? 'results';
  reviewing boolean := request ?| '{heartbeat,review}';
  free integer := least((request -> 'free')::integer, 500);
  claimed live_runs[];
  more live_runs[];
begin
  perform take_turn();
  if request ? 'heartbeat' then me := renew_lease(doer, request -> 'heartbeat');
  else select * into me from doers where id = doer; end if;
  if me.id is null then return null; end if;

  if stirred then select * into busy, moved from record_results(request -> 'results'); end if;
  if request ? 'held' then held := text_list(request -> 'held'); end if;
  -- While results are still coming, the rows that this would update are about to be deleted.
  if not request ? 'moreResults' or request ?| '{held,heartbeat,progress}' then perform settle_batches(doer, held); end if;
  if request ? 'progress' then busy := busy || record_progress(doer, request -> 'progress'); end if;
  now := precise_clock();
  if request ? 'heartbeat' then perform sweep(me, now); end if;
  if exists (select from live_runs where expires_at <= now) then
    perform end_runs(array(
      select ending(id, 'expired', null, concat_ws(' ', 'It waited longer than startWithin.', hold_reason))
      from live_runs where expires_at <= now for update skip locked));
    reviewing := true;
  end if;
  if reviewing or stirred then
    stirred := review_holds(case when not reviewing then moved end) or stirred;
    now := precise_clock();
  end if;

  if me.status = 'alive' and not request ? 'draining' then
    stirred := admit_runs(me, now) or stirred;
    -- Runs that want one lock crowd out others, so a claim that took a lock is followed by another.
    while free > 0 loop
      more := claim_runs(me, free, now);
      exit when more is null;
      claimed := claimed || more;
      free := free - cardinality(more);
      exit when not exists (select from unnest(more) where lock_name is not null);
    end loop;
  end if;
  if exists (select from alarm_events) then perform fold_a_few_alarm_events(); end if;
  if stirred or claimed is not null then
    perform changed();
    perform wake_doers('work')
    where exists (select from live_runs where state = 'waiting' and hold is null and due_at <= now + interval '5 seconds')
      or exists (select from live_runs where state = 'staged' and batch_id is null and planned_at <= now);
  end if;

  -- The answer stays small: while a frozen Doer does not read it, the turn is not given up.
  return json_build_object(
    'stop', me.stop_request,
    'busy', busy,
    'claimed', array(select claim_json(l) from unnest(claimed) l),
    'definitions', case when cardinality(claimed) <= 4 then (
      select json_agg(json_build_object('id', id, 'definition', definition)) from revisions
      where id = any (array(select revision_id from unnest(claimed))) and octet_length(definition::text) < 8000) end,
    -- A Doer with runs to start wants them at once. It calls again for the rest.
    'outlook', case when claimed is null or request ?| '{heartbeat,results,progress,look}'
      then outlook(me, (request -> 'afterBatch')::bigint, now) end,
    'heartbeat', case when request ? 'heartbeat' then heartbeat_answer(me, request -> 'heartbeat', now) end,
    'began', to_ms(call_time()), 'now', to_ms(precise_clock()));
end $$;
