create function log_live_step() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  perform write_log(array[make_log_step(
    at => case tg_argv[0] when 'started' then new.attempt_started_at else precise_clock() end,
    event => tg_argv[0],
    run_id => new.id,
    task_id => new.task_id,
    revision_id => new.revision_id,
    group_name => new.group_name,
    task_status => (select status from tasks where id = new.task_id),
    host => (select host from doers where id = coalesce(new.doer_id, old.doer_id)),
    message => case tg_argv[0]
      when 'started' then case when new.attempt > 1 then format('Attempt %s.', new.attempt) end
      when 'waiting' then describe_wait(new, null) ->> 'message'
      when 'retrying' then left(
        concat(format('Attempt %s failed. ', old.attempt), new.earlier_attempts #>> '{-1,message}'), 500) end,
    started_at => case when tg_argv[0] = 'retrying' and old.attempt_started_at is null
      then (new.earlier_attempts #>> '{-1,startedAt}')::timestamptz end)]);
  return null;
end $$;

-- Triggers fire in the order of their names.
create trigger log_1_waiting after update of hold on live_runs
  for each row when (new.hold = 'earlier' and new.hold is distinct from old.hold)
  execute function log_live_step('waiting');

create trigger log_2_started after update of attempt_started_at on live_runs
  for each row when (new.attempt_started_at is not null and old.attempt_started_at is null)
  execute function log_live_step('started');

create trigger log_3_overdue after update of overdue on live_runs
  for each row when (new.overdue and not old.overdue) execute function log_live_step('overdue');

create trigger log_4_retrying after update of attempt on live_runs
  for each row when (new.attempt > old.attempt) execute function log_live_step('retrying');

create function log_waiting_runs(of_step bigint) returns void language plpgsql as $$
declare
  reason text := left(describe_step(of_step) ->> 'message', 500);
begin
  perform write_log(array(
    select make_log_step(
      at => precise_clock(),
      event => 'waiting',
      run_id => id,
      task_id => task_id,
      revision_id => revision_id,
      group_name => group_name,
      task_status => (select status from tasks where id = task_id),
      message => reason)
    from live_runs where step_id = of_step and hold = 'step'));
end $$;
