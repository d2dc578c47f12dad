-- Takes an agent's oldest entries for a minute. One Doer has them at a time, which keeps them in order.
create function doer_claim_log(of_agent text) returns jsonb language plpgsql security definer as $$
declare
  head bigint;
  taken bigint[];
begin
  perform require('doer');
  update log_queue set claimed_until = precise_clock() + interval '1 minute'
  where agent = of_agent and id = (select min(id) from log_queue where agent = of_agent)
    and coalesce(claimed_until <= precise_clock(), true)
  returning id into head;
  if not found then return null; end if;
  taken := array(
    select id from (
      select id, sum(cardinality(steps)) over (order by id) as size
      from (select * from log_queue where agent = of_agent and id >= head order by id limit 1000) oldest) sized
    where size <= 5000);
  return jsonb_build_object('ids', taken) || log_json((
    select coalesce(jsonb_agg(to_jsonb(e) || jsonb_build_object('page', q.id) order by q.id, e.place), '[]')
    from log_queue q, log_entries(q.steps) e where q.agent = of_agent and q.id = any (taken)));
end $$;

-- With an error, the entries stay, and are offered again in ten seconds.
create function doer_record_log(of_agent text, ids bigint[], error text) returns void language plpgsql security definer as $$
begin
  perform require('doer');
  if error is null then delete from log_queue where agent = of_agent and id = any (ids);
  else update log_queue set claimed_until = precise_clock() + interval '10 seconds' where agent = of_agent and id = ids[1]; end if;
  perform set_alert('log-agent', of_agent, error is not null, coalesce(error, 'It is taking entries again.'));
end $$;
