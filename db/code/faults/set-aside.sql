-- The items that a phase must leave out for now. A query reads it once: `id <> all ((select resting_items('claim'))::bigint[])`.
create function resting_items(of_phase text) returns bigint[] language plpgsql stable as $$
begin
  return array(select item_id from set_aside where phase = of_phase and retry_at > call_time());
end $$;

-- Whose item it is, and what could not be done with it. Task 0 makes the alarm an alert.
create function describe_item(phase text, item bigint, out task_id bigint, out run_id bigint, out trouble text)
language plpgsql as $$
begin
  case phase
    when 'fold-counts' then trouble := 'The counts of runs and tasks cannot be added up';
  end case;
  if run_id is not null then
    task_id := coalesce((select l.task_id from live_runs l where id = item), (select r.task_id from runs r where id = item));
  end if;
  task_id := coalesce((select id from tasks where id = task_id), 0);
end $$;

-- It is tried again after 2 s, then ever less often, up to every five minutes.
create function set_item_aside(of_phase text, item bigint, cause text) returns void language plpgsql as $$
declare
  about record := describe_item(of_phase, item);
  is_first boolean := not exists (select from set_aside where task_id = about.task_id);
begin
  insert into set_aside as s (phase, item_id, task_id, run_id, error, retry_at)
  values (of_phase, item, about.task_id, about.run_id, left(format('%s: %s.', about.trouble, cause), 2000), clock() + interval '2 seconds')
  on conflict (phase, item_id) do update set error = excluded.error, failures = s.failures + 1,
    retry_at = clock() + least(interval '2 seconds' * 2 ^ least(s.failures, 8), interval '5 minutes');
  -- A task has one alarm for all that is set aside.
  if is_first then
    insert into alarm_events (action, task_id, kind, run_id, message)
    select 'raise', task_id, 'set-aside', run_id, error from set_aside where phase = of_phase and item_id = item;
  end if;
  perform changed();
end $$;

create function take_back_items(of_phase text, ids bigint[]) returns void language plpgsql as $$
declare
  task_ids bigint[];
begin
  with taken_back as (delete from set_aside where phase = of_phase and item_id = any (ids) returning task_id)
  select array_agg(distinct task_id) into task_ids from taken_back;
  insert into alarm_events (action, task_id, kind, message)
  select 'clear', task.id, 'set-aside', 'Nothing is set aside any more.' from unnest(task_ids) task (id)
  where not exists (select from set_aside where task_id = task.id);
end $$;

-- An item that no phase comes back to has gone, as a run does when a person kills it.
create function forget_vanished_items() returns void language plpgsql as $$
begin
  perform take_back_items(phase, array_agg(item_id)) from set_aside s
  where retry_at < call_time() - case when run_id is not null and not exists (select from live_runs where id = s.run_id)
    then (select lease from settings) else interval '10 minutes' end
  group by phase;
end $$;
