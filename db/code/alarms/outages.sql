-- A Doer tells of an outage from its disk, and reports here afterwards. `kind` is 'database' or 'refused'.
create function doer_report_outage(doer bigint, kind text, since double precision, about text, cause text)
returns void language plpgsql security definer as $$
begin
  perform require('doer');
  insert into alarm_events (action, kind, target, planned_at, doer, message)
  values ('past', kind, about, from_ms(since), (select name from doers where id = doer), cause);
end $$;

-- Shows in consoles that a Doer's calls are being refused, if this one is not.
create function doer_report_refusal(doer_name text, cause text) returns void
language plpgsql security definer as $$
begin
  perform require('doer');
  perform set_alert('refused', doer_name, true, cause);
end $$;

create function record_past_alert(event alarm_events) returns void language plpgsql as $$
declare
  words text := case event.kind
    when 'database' then 'It is answering again.'
    else 'Its calls succeed again.' end;
  alarm alarms;
begin
  perform resolve_alarm(a, words, quietly => false) from alarms a
  where task_id = 0 and topic = event.kind and target = event.target and resolved_at is null;
  if found then return; end if;

  -- Several Doers may each report one outage, by different names for the database. The first is told.
  update alarms set raised_at = least(raised_at, event.planned_at) where id = (
    select id from (select * from alarms where task_id = 0 order by id desc limit 200) recent
    where topic = event.kind and (topic = 'database' or target = event.target)
      and resolved_at >= event.planned_at
    limit 1);
  if found then return; end if;

  insert into alarms (
    task_id, topic, target, kind, group_name, doer, message, count,
    raised_at, last_at, resolved_at, resolution)
  values (
    0, event.kind, event.target, event.kind, system_group(), event.doer, event.message, 1,
    event.planned_at, event.planned_at, event.at, words)
  returning * into alarm;
  perform queue_notices(alarm, 'recovered');
end $$;
