-- Asks every running Doer of that name to stop. Returns how many there are.
create function stop_doer(doer_name text, force boolean) returns integer
language plpgsql security definer as $$
declare
  asked integer;
begin
  perform require('suspend');
  if force then perform require('kill'); end if;
  update doers
  set stop_request = case when force or stop_request = 'force' then 'force' else 'drain' end,
    status = 'draining'
  where name = doer_name and status in ('alive', 'draining')
    and last_seen > call_time() - (select lease from settings);
  get diagnostics asked = row_count;
  if asked = 0 then perform fail('not-found', format('No Doer named "%s" is running.', doer_name)); end if;
  insert into audit (action, subject)
  values (case when force then 'doer.force' else 'doer.drain' end, doer_name);
  perform changed(), wake_doers('work');
  return asked;
end $$;

-- A Doer that has gone is listed until another takes its name.
create view doer_list with (security_barrier) as
select * from (
  select d.id, d.name, d.host, d.os, d.version, d.pid, d.login, d.labels, d.tags, d.slots,
    d.has_key, d.skew_ms, d.started_at, d.last_seen,
    case
      when d.status <> 'stopped' and d.last_seen <= call_time() - (select lease from settings) then 'lost'
      else d.status
    end as status,
    (select count(*) from live_runs where doer_id = d.id and state = 'started'
      and covers((select scope('view') || scope('doer')), group_name)) as running
  from doers d where d.only_request is null and (select is_member())
) listed
where status in ('alive', 'draining')
  or not exists (
    select from doers where name = listed.name and started_at > listed.started_at and only_request is null);
