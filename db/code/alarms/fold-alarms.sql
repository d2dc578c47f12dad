create function resolve_alarm(alarm alarms, words text, quietly boolean) returns void language plpgsql as $$
begin
  update alarms set resolved_at = precise_clock(), resolution = words, remind_at = null, well_since = null
  where id = alarm.id returning * into alarm;
  if not quietly then perform tell(alarm, 'recovered'); end if;
end $$;

create function recover(alarm alarms, words text) returns void language plpgsql as $$
begin
  if alarm.flapping then
    update alarms set well_since = precise_clock(), resolution = words where id = alarm.id and well_since is null;
  else
    -- After an outage each task recovers at its own next time, and a mail for each would be a storm.
    perform resolve_alarm(alarm, words, alarm.kind = 'missed' and not alarm.reminded);
  end if;
end $$;

create function raise_alarm(event alarm_events) returns void language plpgsql as $$
declare
  of_topic text := topic_of(event.kind);
  alarm alarms;
  task tasks;
begin
  -- A run alarms once for each topic. A lost run's late result only corrects the words.
  if of_topic <> 'not-run' and of_topic <> 'deadline' and exists (select from alarm_runs where run_id = event.run_id and topic = of_topic) then
    update alarms set kind = event.kind, message = event.message
    where task_id = event.task_id and topic = of_topic and target = event.target and resolved_at is null
      and run_id = event.run_id and of_topic = 'failed';
    return;
  end if;
  select * into task from tasks where id = event.task_id;
  if not found and event.task_id <> 0 then return; end if;

  select * into alarm from alarms where task_id = event.task_id and topic = of_topic and target = event.target and resolved_at is null;
  -- Acknowledging last night's failure must not silence tonight's.
  if alarm.acknowledged_at < event.at - interval '12 hours' then
    perform resolve_alarm(alarm, 'It happened again, and a new alarm was raised.', true);
    alarm := null;
  end if;

  if alarm.id is null then
    insert into alarms (task_id, topic, target, kind, group_name, task, timezone, run_id, planned_at, business_date, doer,
      message, count, raised_at, last_at, flapping)
    values (event.task_id, of_topic, event.target, event.kind, coalesce(task.group_name, system_group()), task.name, task.timezone,
      event.run_id, event.planned_at, event.business_date, event.doer, event.message, event.count, event.at, event.at,
      (select count(*) >= 3 from (select * from alarms where task_id = event.task_id order by id desc limit 200) recent
       where topic = of_topic and target = event.target and raised_at > event.at - remind_every()))
    returning * into alarm;
    perform tell(alarm, 'raised');
  else
    update alarms set kind = event.kind, group_name = coalesce(task.group_name, group_name), task = task.name,
      run_id = event.run_id, planned_at = greatest(planned_at, event.planned_at), business_date = event.business_date,
      doer = event.doer, message = event.message, count = count + event.count, last_at = event.at, well_since = null, resolution = null,
      remind_at = case when acknowledged_at is null then told_at + remind_every() end
    where id = alarm.id;
  end if;
  if event.run_id is not null then
    insert into alarm_runs values (event.run_id, of_topic, alarm.id) on conflict do nothing;
  end if;
end $$;

-- What the end of a run means for its task's open alarms.
create function settle_alarms(event alarm_events) returns void language plpgsql as $$
declare
  alarm alarms;
begin
  for alarm in
    select * from alarms where task_id = event.task_id and resolved_at is null
      and topic in ('failed', 'not-run', 'overdue', 'waiting', 'deadline') and target in (event.target, '')
  loop
    if event.kind <> 'done' then
      if alarm.topic in ('overdue', 'waiting') and alarm.run_id = event.run_id and not alarm.flapping then
        perform resolve_alarm(alarm, format('Run %s ended as %s.', event.run_id, event.kind), true);
      end if;
    -- A run that was planned before the trouble says nothing about whether it is over.
    elsif (case alarm.topic
      when 'deadline' then event.business_date >= alarm.business_date
        and (event.target = '' or is_done(event.task_id, (select nominal_at from runs where id = event.run_id)))
      when 'waiting' then alarm.run_id = event.run_id or event.planned_at > alarm.last_at
      else alarm.run_id = event.run_id or event.planned_at > alarm.planned_at end)
    then
      perform recover(alarm, coalesce(event.message, format('Run %s is done.', event.run_id)));
    end if;
  end loop;
end $$;

-- Several Doers may each report one outage of the database. The first is told, and the others widen it.
create function record_past_alert(event alarm_events) returns void language plpgsql as $$
declare
  alarm alarms;
begin
  update alarms set raised_at = least(raised_at, event.planned_at) where id = (
    select id from (select * from alarms where task_id = 0 order by id desc limit 200) recent
    where topic = event.kind and resolved_at >= event.planned_at limit 1) and acknowledged_at is null;
  if found then return; end if;
  insert into alarms (task_id, topic, target, kind, group_name, doer, message, count, raised_at, last_at, resolved_at, resolution)
  values (0, event.kind, event.target, event.kind, system_group(), event.doer, event.message, 1, event.planned_at, event.planned_at,
    event.at, 'It is answering again.')
  returning * into alarm;
  perform tell(alarm, 'recovered');
end $$;

-- Only for a Doer that holds the turn. A task's events wait while someone is acknowledging one of its alarms.
-- Returns whether there may be more.
create function fold_alarm_events(most integer) returns boolean language plpgsql as $$
declare
  event alarm_events;
  folded bigint[] := '{}';
  held bigint[] := '{}';
begin
  for event in select * from alarm_events order by id loop
    exit when cardinality(folded) = most;
    continue when event.task_id = any (held);
    if (select count(*) from alarms where task_id = event.task_id and resolved_at is null and (target in (event.target, '') or event.action = 'drop'))
      > (select count(*) from (
          select from alarms where task_id = event.task_id and resolved_at is null and (target in (event.target, '') or event.action = 'drop')
          for update skip locked) free)
    then
      held := held || event.task_id;
      continue;
    end if;
    case event.action
      when 'raise' then perform raise_alarm(event);
      when 'ended' then perform settle_alarms(event);
      when 'past' then perform record_past_alert(event);
      when 'clear' then
        perform recover(a, event.message) from alarms a
        where task_id = event.task_id and topic = event.kind and target = event.target and resolved_at is null;
      when 'drop' then
        perform resolve_alarm(a, event.message, true) from alarms a where task_id = event.task_id and resolved_at is null;
    end case;
    folded := folded || event.id;
  end loop;
  if folded = '{}' then return false; end if;
  delete from alarm_events where id = any (folded);
  perform changed();
  return cardinality(folded) = most;
end $$;

-- Lets an alarm appear in the same commit as its run's end. A fault here must not stop tasks:
-- the events stay, and `doer_watch` meets the fault and reports it.
create function fold_a_few_alarm_events() returns void language plpgsql as $$
begin
  perform fold_alarm_events(20);
exception when others then
  return;
end $$;

-- A reminder is due only for an alarm that has happened again since its people were last told.
create function remind_and_calm(now timestamptz) returns void language plpgsql as $$
declare
  alarm alarms;
begin
  for alarm in select * from alarms where well_since <= now - remind_every() limit 200 for update skip locked loop
    perform resolve_alarm(alarm, alarm.resolution, false), changed();
  end loop;
  for alarm in
    update alarms set remind_at = null, told_at = now, reminded = true
    where id = any (array(select id from alarms where remind_at <= now limit 200 for update skip locked)) returning *
  loop
    perform tell(alarm, 'reminder'), changed();
  end loop;
end $$;
