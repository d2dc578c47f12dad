-- Asks every running Doer of that name to stop. Returns how many there are.
create function stop_doer(doer_name text, force boolean) returns integer language plpgsql security definer as $$
declare
  asked integer;
begin
  perform require('suspend');
  if force then perform require('kill'); end if;
  update doers set stop_request = case when force or stop_request = 'force' then 'force' else 'drain' end, status = 'draining'
  where name = doer_name and status in ('alive', 'draining') and last_seen > now() - (select lease from settings);
  get diagnostics asked = row_count;
  if asked = 0 then perform fail('not-found', format('No Doer named "%s" is running.', doer_name)); end if;
  insert into audit (action, subject) values (case when force then 'doer.force' else 'doer.drain' end, doer_name);
  perform changed(), wake_doers('work');
  return asked;
end $$;

create function start_maintenance(of_group text, reason text, starts_at timestamptz, ends_at timestamptz)
returns bigint language plpgsql security definer as $$
declare
  made maintenance_windows;
begin
  perform require('suspend', of_group);
  if of_group is not null and not exists (select from tasks where group_name = of_group) then
    perform fail('not-found', format('There is no group named "%s".', of_group));
  end if;
  starts_at := greatest(starts_at, clock());
  if ends_at <= starts_at then perform fail('input', 'A maintenance window must end in the future, and after it starts.'); end if;
  insert into maintenance_windows (group_name, starts_at, ends_at, reason)
  values (of_group, starts_at, ends_at, reason) returning * into made;
  insert into audit (action, group_name, subject, after) values ('maintenance.start', of_group, reason, to_jsonb(made));
  perform changed(), wake_doers('review');
  return made.id;
end $$;

create function end_maintenance(window_id bigint) returns void language plpgsql security definer as $$
declare
  old maintenance_windows;
begin
  select * into old from maintenance_windows
  where id = window_id and ends_at > clock() and (group_name is null and is_member() or may('view', group_name)) for update;
  if not found then perform fail('not-found', format('There is no open maintenance window %s.', window_id)); end if;
  perform require('suspend', old.group_name);
  update maintenance_windows set ends_at = greatest(starts_at, clock()) where id = window_id and starts_at <= clock();
  if not found then delete from maintenance_windows where id = window_id; end if;
  insert into audit (action, group_name, subject, before) values ('maintenance.end', old.group_name, old.reason, to_jsonb(old));
  perform changed(), wake_doers('review');
end $$;

-- Makes a restored or copied database one of its own: paused, with nothing in flight.
create function start_as_copy() returns void language plpgsql as $$
begin
  perform set_config('search_path', 'belfry, pg_temp', true);
  update installation set id = gen_random_uuid(), paused_since = clock();
  delete from live_runs l where state = 'staged' and trigger = 'schedule'
    and not exists (select from batches where id = l.batch_id and taken > l.batch_position);
  perform end_runs(array(
    select case when state = 'started' or batch_id is not null
      then ending(id, 'lost', 'copied', 'It was running when the database was backed up or copied.')
      else ending(id, 'skipped', 'copied', 'It was waiting when the database was backed up or copied.') end
    from live_runs));
  delete from batches;
  delete from batch_claims;
  delete from held_locks;
  delete from dependency_marks where fresh;
  delete from plans where closed_at is not null;
  delete from doers;
  perform forget_notices();
  perform readmit_logins();
  insert into audit (action, subject) values ('database.copy', 'database');
  perform changed();
end $$;

-- Plans from this moment: what fell due while paused is not run, nor counted as missed.
create function resume_scheduling() returns void language plpgsql security definer as $$
begin
  perform require('settings');
  update installation set paused_since = null where paused_since is not null;
  if not found then perform fail('refused', 'Scheduling is not paused.'); end if;
  update plans set opened_at = clock(), through = clock(), stale = true, version = version + 1;
  insert into audit (action, subject) values ('database.resume', 'database');
  perform changed(), wake_doers('review');
end $$;
