-- After a step back, the times that never started are planned again, and those that did stay taken.
-- Sets of planned times are ranges of epoch milliseconds.

create function time_span(first timestamptz, last timestamptz) returns int8range language sql stable
return int8range(to_ms(first)::bigint, to_ms(greatest(first, last))::bigint, '[]');

-- Whether a record only tells that its times passed. What a person decided about one time stands.
create function is_passed_record(run runs) returns boolean language sql immutable
return run.trigger = 'schedule' and run.started_at is null and coalesce(case
  when run.status in ('missed', 'expired') then true
  when run.status = 'skipped' then coalesce(run.cause, '') not in ('left-out', 'replaced')
  else run.cause = 'marked' and run.count > 1 end, false);

-- By any of its targets, or by a rerun.
create function has_time_started(of_task bigint, nominal timestamptz) returns boolean language sql stable
return exists (
    select from live_runs where task_id = of_task and nominal_at = nominal
      and (state = 'started' or batch_id is not null or attempt > 1 or trigger <> 'schedule'))
  or exists (select from runs r where task_id = of_task and nominal_at = nominal and not is_passed_record(r));

-- A counted record that reaches beyond an instant is among these, if it began before.
create function latest_records(of_task bigint, instant timestamptz) returns setof runs language sql stable
begin atomic
  select * from runs where task_id = of_task and planned_at <= instant order by planned_at desc limit 20;
end;

-- The records to undo: those of times to come, and those that called a time missed by the later clock.
create function records_to_reopen(of_task bigint, now timestamptz) returns setof runs language sql stable
begin atomic
  select * from runs r where id = any (array(
    select id from runs where task_id = of_task and planned_at > now
    union all
    select id from latest_records(of_task, now) latest
    where ended_at > now and status <> 'expired' and cause is distinct from 'overlap' and (
      last_planned_at > now or status = 'missed' and not was_acted_on(id, now) and exists (
        select from plans where task_id = of_task and closed_at is null and opened_at < latest.planned_at))))
    and is_passed_record(r) and (count > 1 or not has_time_started(of_task, nominal_at));
end;

-- Deletes runs that never started, live or in history, with what was to be told of them.
create function forget_runs(ids bigint[]) returns void language plpgsql as $$
begin
  with forgotten as (delete from runs where id = any (ids) returning *)
  insert into run_counts (hour, group_name, doer, status, count)
  select date_trunc('hour', planned_at, 'UTC'), group_name, coalesce(doer, ''), status, -sum(count)
  from forgotten group by 1, 2, 3, 4;
  delete from live_runs where id = any (ids);
  delete from alarm_runs where run_id = any (ids);
  delete from alarm_events where run_id in (select unnest(ids));
  delete from flow_events where run_id in (select unnest(ids));
end $$;

-- The planned times after `since` that have a run. Unless the clock was set back, none is still to come.
create function times_with_runs(of_task bigint, since timestamptz) returns int8multirange
language plpgsql stable as $$
begin
  return (
    select range_agg(span) from (
      select time_span(planned_at, last_planned_at) from runs
      where task_id = of_task and trigger = 'schedule' and planned_at > since
      union all
      select time_span(since, last_planned_at) from latest_records(of_task, since)
      where trigger = 'schedule' and last_planned_at > since
      union all
      select time_span(nominal_at, null) from runs
      where task_id = of_task and trigger = 'rerun' and nominal_at > since
      union all
      select time_span(case trigger when 'schedule' then planned_at else nominal_at end, null) from live_runs
      where task_id = of_task and trigger in ('schedule', 'rerun')
        and greatest(planned_at, nominal_at) > since
    ) taken (span));
end $$;

-- Of the times that a plan had dealt with, those that are not reopened. History alone cannot say,
-- since idle runs share a record and retention deletes successes.
create function find_taken_times(plan plans, since timestamptz, reopened int8multirange)
returns int8multirange language plpgsql as $$
declare
  dealt_with int8multirange := coalesce(plan.taken_times, '{}') + case
    when plan.through <= greatest(since, plan.opened_at) then '{}'
    else multirange(time_span(greatest(since, plan.opened_at), plan.through)) end;
begin
  return (
    select range_agg(span) from (
      -- A stretch in which nothing ran stays free, for a time that a change of holidays may move there.
      select span from unnest(dealt_with - reopened) span
      where (
        select span && time_span(planned_at, last_planned_at) from runs
        where task_id = plan.task_id and trigger = 'schedule' and planned_at < from_ms(upper(span))
        order by planned_at desc limit 1)
      union all
      select unnest(times_with_runs(plan.task_id, since))
    ) taken (span));
end $$;

create function reopen_plans(of_task bigint, reopened int8multirange, now timestamptz) returns void
language plpgsql as $$
declare
  plan plans;
  since timestamptz;
begin
  for plan in select * from plans where task_id = of_task loop
    since := least(now, plan.through, from_ms(
      lower(reopened * multirange(int8range(to_ms(plan.opened_at)::bigint, null, '()'))) - 1));
    -- The new version also refuses what a Doer worked out by the later clock, and has yet to store.
    update plans set
      version = version + 1,
      stale = stale or since < through or plan_at > coalesce(next_at, now),
      through = case when closed_at is null then since else least(through, now) end,
      taken_times = find_taken_times(plan, since, reopened),
      opened_at = least(opened_at, now),
      closed_at = case when closed_at > now then now else closed_at end
    where id = plan.id;
  end loop;
end $$;

-- The spans of two missed records can interleave. One that stayed would hide the other's times from the
-- new count, so it is counted again too.
create function add_interleaved_records(
  of_task bigint,
  inout ids bigint[],
  inout reopened int8multirange,
  now timestamptz
) language plpgsql as $$
declare
  other runs;
begin
  loop
    select * into other from (
      select * from latest_records(of_task, from_ms(lower(reopened)))
      union all
      select * from runs where task_id = of_task and planned_at between from_ms(lower(reopened)) and now) near
    where status = 'missed' and trigger = 'schedule' and count > 1 and id <> all (ids)
      and time_span(planned_at, last_planned_at) && reopened and not was_acted_on(id, now) and exists (
        select from plans where task_id = of_task and closed_at is null and opened_at < near.planned_at)
    limit 1;
    exit when not found;
    ids := ids || other.id;
    reopened := reopened + multirange(time_span(other.planned_at, other.last_planned_at));
  end loop;
end $$;

create function rewind_task(of_task bigint, now timestamptz) returns void language plpgsql as $$
declare
  ids bigint[];
  reopened int8multirange;
begin
  perform split_record(r, now) from records_to_reopen(of_task, now) r
  where planned_at <= now and was_acted_on(id, now);
  -- If the plan that counted a record has ended, another counts the part that has really passed.
  insert into plans (task_id, revision_id, opened_at, through, closed_at, calendar_version, stale)
  select of_task, revision_id, planned_at - interval '1 ms', planned_at - interval '1 ms', now,
    (select max(id) from calendar_versions), true
  from records_to_reopen(of_task, now) r
  where planned_at <= now and not exists (
    select from plans where task_id = of_task and closed_at is null and opened_at < r.planned_at);

  select coalesce(array_agg(id), '{}'), coalesce(range_agg(span), '{}') into ids, reopened from (
    select id, time_span(planned_at, last_planned_at) from records_to_reopen(of_task, now)
    union all
    select id, time_span(planned_at, null) from live_runs
    where task_id = of_task and trigger = 'schedule' and planned_at > now
      and not has_time_started(of_task, nominal_at)
  ) unstarted (id, span);
  if ids <> '{}' then
    select * into ids, reopened from add_interleaved_records(of_task, ids, reopened, now);
    perform forget_passes(ids), forget_runs(ids);
  end if;
  perform reopen_plans(of_task, reopened, now);
end $$;

create function rewind_tasks(task_ids bigint[]) returns void language plpgsql as $$
declare
  now timestamptz := clock();
begin
  perform unbatch_runs(task_ids, wait_for_rows => true);
  perform rewind_task(id, now) from unnest(task_ids) id;
  update tasks set planned_since = least(planned_since, now),
    steps_since = case when steps_since > now then now else steps_since end
  where id = any (task_ids) and greatest(planned_since, steps_since) > now;
  perform rewind_deadlines(task_ids, now), withdraw_alarms(task_ids, now);
  delete from tasks_to_rewind where task_id = any (task_ids);
  perform changed(), wake_doers('work');
end $$;

-- What a person's open transaction holds is left to a later heartbeat.
create function rewind_free_tasks(me doers) returns void language plpgsql set lock_timeout = '100ms' as $$
declare
  has_flow_turn boolean := try_flow_turn();
begin
  perform settle_batches(me, '{}');
  perform run_phase('rewind', me, array(
    select task_id from tasks_to_rewind
    where task_id <> all ((select resting_items('rewind'))::bigint[]) and (
      not exists (select from tasks where id = task_id)
      or (
        select has_flow_turn or steps_since is null from tasks where id = task_id
        for no key update skip locked))));
exception when lock_not_available then
  return;
end $$;
