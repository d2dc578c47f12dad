create function queue_reminders(alarm_ids bigint[]) returns void language plpgsql as $$
declare
  alarm alarms;
begin
  for alarm in
    update alarms set remind_at = null, told_at = precise_clock(), reminded = true
    where id = any (alarm_ids) returning *
  loop
    perform queue_notices(alarm, 'reminder');
  end loop;
  perform changed();
end $$;

-- A reminder is due only for an alarm that has happened again since its people were last told.
create function watch_reminders(me doers, now timestamptz) returns void language plpgsql as $$
begin
  perform run_phase('remind', me, array(
    select id from alarms where remind_at <= now and id <> all ((select resting_items('remind'))::bigint[])
    limit 200 for update skip locked));
end $$;

create function resolve_steady_alarms(alarm_ids bigint[]) returns void language plpgsql as $$
begin
  perform resolve_alarm(a, a.resolution, quietly => false) from alarms a where id = any (alarm_ids);
  perform changed();
end $$;

-- An alarm that kept coming back is resolved once it has been well for as long as a reminder takes.
create function watch_flapping_alarms(me doers, now timestamptz) returns void language plpgsql as $$
begin
  perform run_phase('resolve-steady', me, array(
    select id from alarms
    where well_since <= now - remind_every()
      and id <> all ((select resting_items('resolve-steady'))::bigint[])
    limit 200 for update skip locked));
end $$;
