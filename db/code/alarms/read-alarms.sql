-- One page of alarms and alerts, newest first. Alerts are in the system group, so only Admins see them.
-- { state?: 'open' | 'acknowledged' | 'resolved' | 'unresolved', task?, group?, run?, newerThan?, before?, limit }
create function list_alarms(filter jsonb) returns setof jsonb language plpgsql stable security definer set jit = off as $$
declare
  groups jsonb := scope('view');
  ids bigint[] := coalesce(
    (select array[id] from tasks where name = filter ->> 'task' and covers(groups, group_name)),
    array(select distinct task_id from revisions where name = filter ->> 'task' and covers(groups, group_name)));
begin
  if filter ? 'task' and ids = '{}' then perform fail('not-found', format('There is no task named "%s".', filter ->> 'task')); end if;
  return query execute format($page$
    select alarm_json(a) || jsonb_build_object(
      'task', coalesce((select name from tasks where id = a.task_id and group_name = a.group_name), a.task),
      'delivery', (
        select case when bool_or(d.sent_at is null and d.attempts > 0) then 'failing'
          when bool_or(d.sent_at is null) then 'pending' when count(*) > 0 then 'sent' else 'none' end
        from notices n join deliveries d on d.id = n.delivery_id where n.alarm_id = a.id))
    from alarms a where %s order by id desc limit $1
  $page$, concat_ws(' and ', visible_groups_sql('view'),
    case filter ->> 'state'
      when 'open' then 'resolved_at is null and acknowledged_at is null'
      when 'acknowledged' then 'resolved_at is null and acknowledged_at is not null'
      when 'unresolved' then 'resolved_at is null'
      when 'resolved' then 'resolved_at is not null' end,
    case when filter ? 'task' then format('task_id = any (%L::bigint[])', ids) end,
    case when filter ? 'group' then format('group_name = %L', filter ->> 'group') end,
    case when filter ? 'run' then format('id in (select alarm_id from alarm_runs where run_id = %L)', filter ->> 'run') end,
    case when filter ? 'newerThan' then format('id > %L', filter ->> 'newerThan') end,
    case when filter ? 'before' then format('id < %L', filter ->> 'before') end))
  using least((filter ->> 'limit')::integer, 5000);
end $$;

-- Those that nobody has acknowledged, counted up to 1,000.
create function count_open_alarms() returns bigint language plpgsql stable as $$
declare
  counted bigint;
begin
  execute format('select count(*) from (select from belfry.alarms where resolved_at is null and acknowledged_at is null and %s limit 1000) open',
    visible_groups_sql('view')) into counted;
  return counted;
end $$;

-- Stops the reminders of the given alarms, of a run's, or with neither, of all that this login may acknowledge. Returns their ids.
create function acknowledge_alarms(alarm_ids bigint[], of_run bigint, words text) returns bigint[] language plpgsql security definer as $$
declare
  unknown bigint;
  allowed jsonb := scope('run');
  done bigint[];
begin
  perform require_member();
  if of_run is not null then
    perform act_on_run(of_run, 'run', null);
    alarm_ids := array(select alarm_id from alarm_runs where run_id = of_run);
    if alarm_ids = '{}' then perform fail('refused', format('Run %s raised no alarm.', of_run)); end if;
  elsif alarm_ids is null then
    if allowed = '{}' then perform require('run'); end if;
    alarm_ids := array(select id from alarms where resolved_at is null and covers(allowed, group_name));
  end if;
  select id into unknown from unnest(alarm_ids) wanted (id)
  where not exists (select from alarms a where a.id = wanted.id and covers((select scope('view')) || allowed, group_name)) limit 1;
  if found then perform fail('not-found', format('There is no alarm %s.', unknown)); end if;
  perform require('run', group_name) from (select distinct group_name from alarms where id = any (alarm_ids)) groups;

  with acknowledged as (
    update alarms set acknowledged_at = precise_clock(), acknowledged_by = actor(), note = left(words, 2000), remind_at = null
    where id = any (array(
      select id from alarms where id = any (alarm_ids) and acknowledged_at is null and resolved_at is null order by id for update))
    returning *
  ), audited as (
    insert into audit (action, group_name, subject, task_id, after)
    select 'alarm.acknowledge', group_name, coalesce(task, target), nullif(task_id, 0),
      jsonb_strip_nulls(jsonb_build_object('alarm', id, 'kind', kind, 'note', note))
    from acknowledged
  )
  select coalesce(array_agg(id order by id), '{}') into done from acknowledged;
  perform changed();
  return done;
end $$;

-- Newest first. { alarm?, unsent?, before?, limit }
create function list_deliveries(filter jsonb) returns setof jsonb language plpgsql stable security definer
set plan_cache_mode = force_custom_plan as $$
declare
  unsent boolean := coalesce((filter -> 'unsent')::boolean, false);
  alarm bigint := filter ->> 'alarm';
  before bigint := filter ->> 'before';
begin
  perform require('settings');
  return query
  select jsonb_build_object('id', d.id, 'recipient', d.recipient, 'createdAt', utc_text(d.created_at), 'sentAt', utc_text(d.sent_at),
    'nextTryAt', case when d.sent_at is null then utc_text(d.due_at) end, 'attempts', d.attempts, 'failedStep', d.failed_step,
    'error', d.error, 'notices', (select count(*) from notices where delivery_id = d.id))
  from deliveries d
  where not d.is_test and (not unsent or d.sent_at is null) and (before is null or d.id < before)
    and (alarm is null or d.id = any (array(select delivery_id from notices where alarm_id = alarm)))
  order by d.id desc limit least((filter ->> 'limit')::integer, 5000);
end $$;

-- Tries an unsent delivery again now, or gives it up.
create function steer_delivery(delivery bigint, discard boolean) returns void language plpgsql security definer as $$
begin
  perform require('settings');
  update deliveries set due_at = precise_clock() where id = delivery and sent_at is null;
  if not found then perform fail('not-found', format('There is no unsent delivery %s.', delivery)); end if;
  if discard then
    delete from notices where delivery_id = delivery;
    delete from deliveries where id = delivery;
    perform set_alert('delivery', target, false, format('What was unsent was discarded by %s.', actor())) from alarms
    where task_id = 0 and topic = 'delivery' and resolved_at is null and not exists (select from deliveries where sent_at is null and attempts > 0 and not is_test);
  end if;
  insert into audit (action, subject) values (case when discard then 'delivery.discard' else 'delivery.retry' end, delivery::text);
  perform changed();
end $$;

-- Asks a Doer to send a test, since it has the key and the network that real notices use.
create function request_test_delivery(to_whom jsonb) returns bigint language plpgsql security definer as $$
declare
  made bigint;
begin
  perform require('settings');
  perform require_secret(name, null, null) from secrets_in(to_whom) name;
  insert into deliveries (address, recipient, due_at, is_test) values (gen_random_uuid(), to_whom, precise_clock(), true) returning id into made;
  insert into notices (delivery_id, kind, content) values (made, 'test', jsonb_build_object('by', actor()));
  return made;
end $$;

-- The outcome of a test, or null while there is none. It is then forgotten, as it is with `give_up`.
create function take_test_outcome(delivery bigint, give_up boolean) returns json language plpgsql security definer as $$
declare
  test deliveries;
begin
  perform require('settings');
  delete from deliveries where id = delivery and is_test and (attempts > 0 or give_up) returning * into test;
  delete from notices where delivery_id = test.id;
  return case when test.attempts > 0 then json_strip_nulls(json_build_object('step', test.failed_step, 'error', test.error)) end;
end $$;
