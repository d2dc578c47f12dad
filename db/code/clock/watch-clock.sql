-- The server's clock can be set while Belfry runs. Doers measure such a step against their own clocks.
-- Everything here reads `server_clock_ms`, so a test that sets Belfry's time only makes time pass.

create function read_clock() returns jsonb language sql volatile
return (
  select jsonb_build_object('now', to_ms(precise_clock()), 'serverNow', server_clock_ms(), 'steps', steps)
  from clock_watch);

-- For whoever holds the turn.
create function record_clock_step(size_ms double precision) returns void language plpgsql as $$
declare
  size interval := size_ms * interval '1 ms';
  now timestamptz := clock();
begin
  update clock_watch set steps = steps + 1, seen_ms = least(seen_ms, server_clock_ms());
  perform note_clock_reading(), keep_durations(size);
  if size_ms < 0 then
    -- The next call settles them. Their runs are then judged one by one, or withdrawn.
    update batches set due_at = now - interval '2 seconds' where due_at > now;
    -- Searches and retention take the log's pages to be in the order of their times.
    update log_pages set at = now
    where id >= (select find_log_page_at(now - interval '1 minute')) and at > now;
    insert into tasks_to_rewind select id from tasks union select task_id from plans on conflict do nothing;
  end if;
  -- So that a correction is told too. A clock that keeps stepping has one alert.
  perform resolve_alarm(a, 'It stepped again.', quietly => true) from alarms a
  where id = (select id from open_clock_alert()) and not flapping for update skip locked;
  insert into alarm_events (action, kind, message)
  values ('raise', 'clock', format('The database''s clock stepped %s, from %s to %s UTC.',
    case when size_ms < 0 then 'back' else 'forward' end,
    to_char((now - size) at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS'),
    to_char(now at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS')));
  perform changed(), wake_doers('review');
end $$;

-- A Doer found that the clock moved by `size_ms` more than the `elapsed_ms` between two of its readings.
-- Returns false if that was no step. Of several Doers that know of the same `steps`, the first is heard.
create function doer_report_clock_step(
  doer bigint,
  steps integer,
  size_ms double precision,
  elapsed_ms double precision
) returns boolean language plpgsql security definer as $$
declare
  elapsed interval := elapsed_ms * interval '1 ms';
  last_reading_at timestamptz := precise_clock() - elapsed - size_ms * interval '1 ms';
begin
  perform take_turn();
  if not exists (select from doers where id = doer) then return false; end if;
  if steps <> (select w.steps from clock_watch w) then return true; end if;
  -- Another Doer lived through the time that this one lacks, so this one's machine was paused.
  if size_ms > 0 and exists (
    select from doers
    where id <> doer and status <> 'stopped'
      and last_seen - greatest(steady_since, last_reading_at) > elapsed + interval '2 seconds')
  then
    return false;
  end if;
  perform record_clock_step(size_ms);
  return true;
end $$;

-- Moves the latest time that the clock is known to have shown. More than an hour at once is a gap:
-- an absence of all Doers or a step forward, which cannot always be told apart.
create function note_clock_reading() returns void language plpgsql as $$
declare
  watch clock_watch;
  passed_ms double precision;
begin
  select * into watch from clock_watch where seen_ms < server_clock_ms() - 1000 for update skip locked;
  if not found then return; end if;
  passed_ms := server_clock_ms() - watch.seen_ms;
  if is_clock_gap(passed_ms) then
    delete from clock_gaps where doubted_until_watched_ms < watch.watched_ms;
    insert into clock_gaps (length_ms, doubted_until_watched_ms)
    values (passed_ms, watch.watched_ms + extract(epoch from interval '72 hours') * 1000);
    update clock_watch set seen_ms = seen_ms + passed_ms;
  else
    update clock_watch set seen_ms = seen_ms + passed_ms, watched_ms = watched_ms + passed_ms;
  end if;
end $$;

create function is_clock_gap(passed_ms double precision) returns boolean language sql immutable
return passed_ms > 3600000;

-- The time by which retention tells ages. A gap counts only once Doers have run for three days after it.
create function trusted_time() returns timestamptz language plpgsql stable as $$
begin
  return call_time() - interval '1 ms' * (
    select case when is_clock_gap(unseen_ms) then unseen_ms else 0 end + (
      select coalesce(sum(length_ms), 0) from clock_gaps where doubted_until_watched_ms > watched_ms)
    from (select watched_ms, server_clock_ms() - seen_ms as unseen_ms from clock_watch) watch);
end $$;

-- At each heartbeat. A step back needs no witness, so one that came while no Doer ran is found too.
create function watch_clock(me doers) returns void language plpgsql as $$
declare
  passed_ms double precision := (select server_clock_ms() - seen_ms from clock_watch);
begin
  if passed_ms < -5000 then perform record_clock_step(passed_ms); end if;
  perform note_clock_reading();
  if exists (select from tasks_to_rewind) then perform rewind_free_tasks(me); end if;
  if (open_clock_alert()).last_at < call_time() - interval '24 hours' then
    perform set_alert('clock', '', false, 'It has not stepped for a day.');
  end if;
end $$;

create function open_clock_alert() returns alarms language plpgsql stable as $$
begin
  return (select a from alarms a where task_id = 0 and topic = 'clock' and resolved_at is null limit 1);
end $$;

-- Every login may read this, since a step bears on every task.
create function describe_clock_step() returns text language sql stable
return (select message from open_clock_alert() where acknowledged_at is null);
