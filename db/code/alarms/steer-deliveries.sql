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
  select jsonb_build_object(
    'id', d.id, 'recipient', d.recipient, 'mark', webhook_mark(d.address),
    'createdAt', utc_text(d.created_at),
    'sentAt', utc_text(d.sent_at),
    'nextTryAt', case when d.sent_at is null then utc_text(d.due_at) end,
    'attempts', d.attempts,
    'failedStep', case when d.sent_at is null then d.failed_step end,
    'error', case when d.sent_at is null then d.error end,
    'notices', (select count(*) from notices where delivery_id = d.id))
  from deliveries d
  where not d.is_test and (not unsent or d.sent_at is null) and (before is null or d.id < before)
    and (alarm is null or d.id = any (array(select delivery_id from notices where alarm_id = alarm)))
  order by d.id desc limit least((filter ->> 'limit')::integer, 5000);
end $$;

-- Tries an unsent delivery again now, or gives it up.
create function steer_delivery(delivery bigint, discard boolean) returns void
language plpgsql security definer as $$
declare
  steered deliveries;
begin
  perform require('settings');
  update deliveries set due_at = precise_clock() where id = delivery and sent_at is null
  returning * into steered;
  if not found then perform fail('not-found', format('There is no unsent delivery %s.', delivery)); end if;
  if discard then
    delete from notices where delivery_id = delivery;
    delete from deliveries where id = delivery;
    perform set_alert('delivery', target, false, format('What was unsent was discarded by %s.', actor()))
    from alarms a
    where task_id = 0 and topic = 'delivery' and resolved_at is null and (
      is_about_recipient(a, steered.recipient, steered.address)
      or not exists (select from deliveries where sent_at is null and attempts > 0 and not is_test));
  end if;
  insert into audit (action, subject)
  values (case when discard then 'delivery.discard' else 'delivery.retry' end, delivery::text);
  perform changed();
end $$;

-- Asks a Doer to send a test, since it has the key and the network that real notices use.
create function request_test_delivery(to_whom jsonb) returns bigint language plpgsql security definer as $$
declare
  made bigint;
begin
  perform require('settings');
  perform require_secret(name, null, null) from secrets_in(to_whom) name where not is_url_secret(name);
  insert into deliveries (address, recipient, due_at, is_test)
  values (gen_random_uuid(), to_whom, precise_clock(), true) returning id into made;
  insert into notices (delivery_id, kind, content) values (made, 'test', jsonb_build_object('by', actor()));
  return made;
end $$;

-- The outcome of a test, or null while there is none. It is then forgotten, as it is with `give_up`.
create function take_test_outcome(delivery bigint, give_up boolean) returns json
language plpgsql security definer as $$
declare
  test deliveries;
begin
  perform require('settings');
  delete from deliveries where id = delivery and is_test and (attempts > 0 or give_up) returning * into test;
  delete from notices where delivery_id = test.id;
  return case when test.attempts > 0
    then json_strip_nulls(json_build_object('step', test.failed_step, 'error', test.error)) end;
end $$;
