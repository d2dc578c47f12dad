create function doer_register(about jsonb) returns void language plpgsql security definer as $$
begin
  perform require('doer');
  insert into doers (id, name, host, os, version, pid, labels, tags, slots, only_request)
  select id, name, host, os, version, pid, labels, tags, slots, "onlyRequest"
  from jsonb_to_record(about) a (id bigint, name text, host text, os text, version text, pid integer, labels text[], tags text[],
    slots integer, "onlyRequest" bigint)
  on conflict do nothing;
  perform changed();
end $$;

create function renew_lease(doer bigint, beat jsonb) returns doers language plpgsql as $$
declare
  old doers;
  me doers;
  now timestamptz := precise_clock();
begin
  select * into old from doers where id = doer;
  update doers set last_seen = now, skew_ms = (beat ->> 'skewMs')::double precision,
    keys = coalesce(text_list(beat -> 'keys'), '{}'), has_key = opens_secrets(coalesce(text_list(beat -> 'keys'), '{}')),
    status = case when status = 'stopped' then status
      when stop_request is not null or (beat -> 'draining')::boolean then 'draining' else 'alive' end,
    steady_since = case when (beat -> 'afterBreak')::boolean or last_seen < now - (select 2 * heartbeat + interval '1 second' from settings)
      then now else steady_since end
  where id = doer returning * into me;
  if me.status <> old.status then perform changed(); end if;
  return me;
end $$;

create function lose_runs_of_absent_doers() returns void language plpgsql as $$
begin
  perform end_runs(array(
    select ending(l.id, 'lost', 'silence', format('Its Doer, %s, stopped answering. The job may have had its effect, or still be running.', d.name))
    from doers d cross join lateral (select id from live_runs where doer_id = d.id and state = 'started' for update skip locked) l
    where d.status in ('lost', 'stopped')));
end $$;

-- What each heartbeat does for the whole database.
create function sweep(me doers, now timestamptz) returns void language plpgsql as $$
declare
  lease interval := (select lease from settings);
begin
  -- Only a Doer that has been in touch for a whole lease may judge, so an outage loses nobody.
  if me.steady_since <= now - lease then
    update doers set status = 'lost' where status in ('alive', 'draining') and last_seen <= now - lease;
    if found then perform changed(); end if;
  end if;
  perform lose_runs_of_absent_doers();
  if me.only_request is not null then return; end if;
  -- Runs that no Doer present may run, which so never get admitted.
  perform pass_over(array(
    select l.id from live_runs l cross join lateral (select * from revisions where id = l.revision_id offset 0) r
    where l.state = 'staged' and l.batch_id is null and l.planned_at <= now
      and passed_over(l, r, exists (select from maintenance_at(l.group_name, l.planned_at)), null, now) is not null
    for update of l skip locked));
  perform fold_counts();
end $$;

create function doer_retire(doer bigint) returns void language plpgsql security definer as $$
begin
  perform take_turn();
  perform settle_batches(doer, '{}');
  update doers set status = 'stopped', last_seen = precise_clock() where id = doer;
  perform lose_runs_of_absent_doers();
  delete from doers d where status in ('lost', 'stopped')
    and (last_seen < call_time() - interval '30 days' or only_request is not null)
    and not exists (select from live_runs where doer_id = d.id and state = 'started');
  perform changed(), wake_doers('review');
end $$;
