-- A page that cannot be recorded as handed over was handed over all the same.
create function log_pages_left_out() returns bigint[] language plpgsql stable as $$
begin
  return resting_items('claim-log') || resting_items('format-log')
    || array(select item_id from set_aside where phase = 'record-log');
end $$;

-- The page whose claim stands for an agent's whole queue.
create function first_log_page(of_agent text) returns log_queue language plpgsql stable as $$
begin
  return (
    select q from log_queue q
    where agent = of_agent and id <> all ((select log_pages_left_out())::bigint[]) order by id limit 1);
end $$;

create function log_agents_to_feed(me doers, now timestamptz) returns jsonb language plpgsql stable as $$
begin
  return (
    select coalesce(jsonb_object_agg(log_agent_key(a), a), '{}')
    from log_agents() a, first_log_page(log_agent_key(a)) page
    where page.id is not null and coalesce(page.claimed_until <= now, true)
      and coalesce(lower(a ->> 'runOn') = any (me.tags), true));
end $$;

create function claim_log_page(of_agent text, page bigint) returns bigint[] language plpgsql as $$
begin
  update log_queue set claimed_until = precise_clock() + interval '1 minute'
  where agent = of_agent and id = page and coalesce(claimed_until <= precise_clock(), true);
  return case when found then array[page] else '{}' end;
end $$;

-- Takes an agent's oldest entries for a minute, or gives null if another Doer has them.
-- One Doer at a time keeps their order.
create function doer_claim_log(of_agent text) returns jsonb language plpgsql security definer as $$
declare
  head bigint;
  taken bigint[];
begin
  perform require('doer');
  head := (first_log_page(of_agent)).id;
  if head is null or run_phase('claim-log', null::doers, array[head], jsonb_build_array(of_agent)) = '{}' then
    return null;
  end if;
  taken := array(
    select id from (
      select id, sum(cardinality(steps)) over (order by id) as size
      from (
        select * from log_queue
        where agent = of_agent and id >= head and id <> all ((select log_pages_left_out())::bigint[])
        order by id limit 1000) oldest) sized
    where size <= 5000);
  return jsonb_build_object('ids', taken) || log_json((
    select coalesce(jsonb_agg(to_jsonb(e) || jsonb_build_object('page', q.id) order by q.id, e.place), '[]')
    from log_queue q, log_entries(q.steps) e where q.agent = of_agent and q.id = any (taken)));
end $$;

create function forget_log_pages(ids bigint[]) returns void language plpgsql as $$
begin
  delete from log_queue
  where agent = any (array(select log_agent_key(a) from log_agents() a)) and id = any (ids);
  perform take_back_items('claim-log', ids), take_back_items('format-log', ids);
end $$;

create function retry_log_records(me doers) returns void language plpgsql as $$
begin
  perform run_phase('record-log', me, array(
    select item_id from set_aside where phase = 'record-log' and retry_at <= call_time()));
end $$;

-- With an error, the entries stay, and are offered again in ten seconds.
create function doer_record_log(of_agent text, ids bigint[], error text) returns void
language plpgsql security definer as $$
begin
  perform require('doer');
  if error is null then
    perform run_phase('record-log', null::doers, ids);
  else
    update log_queue set claimed_until = precise_clock() + interval '10 seconds'
    where agent = of_agent and id = ids[1];
  end if;
  perform set_alert('log-agent', of_agent, error is not null, coalesce(error, 'It is taking entries again.'));
end $$;

-- Gives back what was taken, less a page that the Doer could not put into words.
create function doer_set_log_page_aside(of_agent text, page bigint, cause text) returns void
language plpgsql security definer as $$
begin
  perform require('doer');
  update log_queue set claimed_until = null
  where agent = of_agent and id <= page and claimed_until is not null;
  perform set_item_aside('format-log', page, cause);
end $$;
