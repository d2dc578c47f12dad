create function alarm_json(a alarms) returns jsonb language sql stable
return jsonb_build_object(
  'id', a.id, 'kind', a.kind, 'task', a.task, 'group', a.group_name, 'target', a.target, 'timezone', a.timezone,
  'runId', a.run_id, 'plannedAt', utc_text(a.planned_at), 'businessDate', a.business_date, 'doer', a.doer,
  'message', a.message, 'count', a.count, 'raisedAt', utc_text(a.raised_at), 'lastAt', utc_text(a.last_at),
  'flapping', a.flapping, 'acknowledgedAt', utc_text(a.acknowledged_at), 'acknowledgedBy', a.acknowledged_by,
  'note', a.note, 'resolvedAt', utc_text(a.resolved_at), 'resolution', a.resolution);

-- The delivery that a recipient's next notice joins. It waits a second for company, and three at most.
-- A recipient who has had ten in ten minutes gets one every two.
create function open_delivery(to_whom jsonb, of_group text, is_missed boolean) returns bigint language plpgsql as $$
declare
  now timestamptz := precise_clock();
  key text := case
    when jsonb_typeof(to_whom) = 'object' then jsonb_build_array(of_group, to_whom -> 'secret')::text
    when to_whom #>> '{}' ~* '^https?://' then to_whom #>> '{}'
    else lower(to_whom #>> '{}') end;
  made bigint;
begin
  key := md5(key);
  update deliveries set gathering = gathering or is_missed,
    due_at = greatest(due_at, least(now + interval '1 second', created_at + interval '3 seconds'))
  where id = (
    select id from deliveries where address = key and sent_at is null and claimed_by is null
    order by id desc limit 1 for update skip locked)
  returning id into made;
  if found then return made; end if;
  insert into deliveries (address, recipient, secret_group, gathering, due_at)
  select key, to_whom, of_group, is_missed,
    greatest(now + interval '1 second', case when count(*) >= 10 then max(sent_at) + interval '2 minutes' end)
  from deliveries where address = key and sent_at > now - interval '10 minutes'
  returning id into made;
  return made;
end $$;

create function tell(alarm alarms, what text) returns void language plpgsql as $$
declare
  own jsonb := (select r.definition -> 'alarmTo' from tasks t join revisions r on r.id = t.revision_id where t.id = alarm.task_id);
  recipient jsonb;
  opened bigint[] := '{}';
begin
  for recipient in
    select jsonb_path_query(coalesce(own, (select value -> 'alertTo' from settings)), 'lax $[*] ? (@.type() == "string" || exists(@.secret))') limit 100
  loop
    -- That a way is failing cannot be told by that way. The recovery tells it.
    continue when alarm.kind = 'delivery' and what <> 'recovered' and (starts_with(recipient #>> '{}', alarm.target)
      or alarm.target = 'mail' and jsonb_typeof(recipient) = 'string' and recipient #>> '{}' !~* '^https?://');
    opened := opened || open_delivery(recipient, case when own is not null then alarm.group_name end, alarm.kind = 'missed' and what = 'raised');
  end loop;
  insert into notices (delivery_id, alarm_id, kind, content)
  select distinct delivery, alarm.id, what, alarm_json(alarm) from unnest(opened) delivery;
end $$;

-- The deliveries that this Doer could take, each recipient's oldest only.
create function deliveries_for(me doers, now timestamptz) returns table (id bigint, due_at timestamptz) language plpgsql as $$
declare
  catching_up boolean;
  keyless boolean;
begin
  if not exists (select from deliveries where sent_at is null) then return; end if;
  catching_up := exists (select from alarm_events)
    or exists (select from plans where closed_at is null and next_at < now - interval '1 second');
  -- If no Doer holds the key, this one tries, so that the failure shows.
  keyless := not me.has_key and exists (select from ready_doers where has_key and only_request is null);
  return query
  select d.id, greatest(d.due_at,
    case when d.gathering and catching_up then least(now + interval '1 second', d.created_at + interval '1 minute') end,
    case when exists (select from doers o where o.id = d.claimed_by and o.status <> 'lost') then d.claimed_until end)
  from (select distinct on (address) * from deliveries where sent_at is null and not (is_test and attempts > 0)
        order by address, deliveries.id) d
  where not (keyless and (jsonb_typeof(d.recipient) = 'object'
    or d.recipient #>> '{}' !~* '^https?://' and (select value @? '$.mail.*.secret' from settings)));
end $$;

create function last_output(of_run bigint) returns text language sql stable
return (
  select right(string_agg(right(text, 4000), '' order by start_offset), 4000) from (
    select text, start_offset, attempt, max(attempt) over () as latest
    from (select * from run_output where run_id = of_run order by attempt desc, start_offset desc limit 40) pieces
  ) tail where attempt = latest);

create function delivery_json(delivery deliveries) returns jsonb language sql stable
return jsonb_build_object(
  'id', delivery.id, 'recipient', delivery.recipient, 'secretGroup', delivery.secret_group,
  'total', (select count(*) from notices where delivery_id = delivery.id),
  'notices', (
    select coalesce(jsonb_agg(jsonb_build_object('id', id, 'kind', kind, 'content', content,
      'output', case when place <= 10 and kind in ('raised', 'reminder') then last_output((content ->> 'runId')::bigint) end) order by id), '[]')
    from (select *, row_number() over (order by id) as place
          from (select * from notices where delivery_id = delivery.id order by id limit 1000) page) placed));

-- Takes due deliveries for a minute. Those whose outcome is not recorded by then are sent again.
create function doer_claim_deliveries(doer bigint, most integer, hurry boolean) returns jsonb language plpgsql security definer as $$
declare
  me doers;
  now timestamptz := precise_clock();
  taken deliveries[];
begin
  perform require('doer');
  select * into me from doers where id = doer;
  with claimed as (
    update deliveries d set claimed_by = doer, claimed_until = now + interval '1 minute' where id = any (array(
      select l.id from deliveries_for(me, now) due cross join lateral (
        select * from deliveries o where o.id = due.id and o.sent_at is null
          and (o.claimed_by is null or o.claimed_until <= now
            or not exists (select from doers where id = o.claimed_by and status <> 'lost'))
        for update skip locked) l
      where due.due_at <= now or hurry and l.attempts = 0 order by due.due_at limit most))
    returning d
  )
  select array_agg(d) into taken from claimed;
  return (select coalesce(jsonb_agg(delivery_json(d)), '[]') from unnest(taken) d);
end $$;

-- `outcome` is { id, label, channel, step?, error? }, where `channel` is what every delivery of its kind depends on.
create function doer_record_delivery(doer bigint, outcome jsonb) returns void language plpgsql security definer as $$
declare
  tried deliveries;
  failed boolean := outcome ? 'error';
  later bigint[];
begin
  perform require('doer');
  update deliveries set attempts = attempts + 1, claimed_by = null, claimed_until = null, gathering = false,
    sent_at = case when not failed then precise_clock() end,
    failed_step = coalesce(outcome ->> 'step', failed_step), error = coalesce(outcome ->> 'error', error),
    due_at = precise_clock() + interval '1 second' * case when attempts > 120 then 600 else least(2 ^ attempts, 30) end
  where id = (outcome ->> 'id')::bigint and claimed_by = doer returning * into tried;
  if not found or tried.is_test then return; end if;
  if failed then
    -- What arrived during the try leaves with it next time.
    later := array(select id from deliveries where address = tried.address and sent_at is null and id > tried.id for update skip locked);
    update notices set delivery_id = tried.id where delivery_id = any (later);
    delete from deliveries where id = any (later);
    if tried.attempts >= 5 then
      perform set_alert('delivery', outcome ->> case when outcome ->> 'step' in ('recipient', 'message') then 'label' else 'channel' end, true, outcome ->> 'error');
    end if;
  else
    perform set_alert('delivery', about, false, 'Notices are being delivered again.')
    from (select outcome ->> 'label' union select outcome ->> 'channel') each_one (about);
  end if;
  perform changed();
end $$;
