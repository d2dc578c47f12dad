-- A Doer's work is a series of phases, each over some items: tasks, runs, steps or notices. A phase takes its
-- items all at once. If that fails they are halved until the one at fault is found, and it alone is set aside.

-- Returns what the phase has to say to its caller, as ids.
create function perform_phase(phase text, me doers, ids bigint[], inputs jsonb) returns bigint[] language plpgsql as $$
begin
  case phase
    when 'fold-alarm' then perform fold_chosen_events(ids);
    when 'remind' then perform queue_reminders(ids);
    when 'resolve-steady' then perform resolve_steady_alarms(ids);
    when 'time-deadline' then perform store_deadline_instants(inputs);
    when 'judge-deadline' then return judge_deadlines(ids);
    when 'watch-suspension' then perform raise_suspension_alarms(ids);
    when 'watch-waiting' then perform raise_waiting_alarms(ids);
    when 'claim-delivery' then return claim_deliveries(me, ids);
    when 'record-delivery' then perform record_delivery(me, inputs -> 0); return ids;
    when 'claim-log' then return claim_log_page(inputs ->> 0, ids[1]);
    when 'record-log' then perform forget_log_pages(ids);
    when 'fold-counts' then perform fold_counts();
  end case;
  return '{}';
end $$;

-- Whether an error is the server's or the connection's, and so says nothing about the item that met it.
create function is_passing_fault(state text) returns boolean language sql immutable
return left(state, 2) in ('08', '25', '40', '53', '57', '58') or state = '55P03';

-- `inputs`, if given, is an array with one element for each id.
create function run_phase(phase text, me doers, ids bigint[], inputs jsonb default null) returns bigint[]
language plpgsql as $$
declare
  answer bigint[];
  half integer;
begin
  if ids is null or ids = '{}' then return '{}'; end if;
  begin
    answer := perform_phase(phase, me, ids, inputs);
    if exists (select from set_aside s where s.phase = run_phase.phase) then perform take_back_items(phase, ids); end if;
    return answer;
  exception when others then
    if is_passing_fault(sqlstate) then raise; end if;
    if cardinality(ids) = 1 then
      perform set_item_aside(phase, ids[1], sqlerrm);
      return '{}';
    end if;
  end;
  half := cardinality(ids) / 2;
  answer := run_phase(phase, me, ids[:half], jsonb_path_query_array(inputs, format('$[0 to %s]', half - 1)::jsonpath));
  return answer || run_phase(phase, me, ids[half + 1:], jsonb_path_query_array(inputs, format('$[%s to last]', half)::jsonpath));
end $$;
