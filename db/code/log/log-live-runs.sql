create function log_live_step() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  perform write_log(array[(
    case tg_argv[0] when 'started' then new.attempt_started_at else precise_clock() end, tg_argv[0], new.id, new.task_id,
    new.revision_id, new.group_name, (select status from tasks where id = new.task_id),
    (select host from doers where id = coalesce(new.doer_id, old.doer_id)),
    case tg_argv[0]
      when 'started' then case when new.attempt > 1 then format('Attempt %s.', new.attempt) end
      when 'waiting' then coalesce(new.hold_reason, 'Waiting for an earlier run of this task to end.')
      when 'retrying' then left(concat(format('Attempt %s failed. ', old.attempt), new.earlier_attempts #>> '{-1,message}'), 500) end,
    case when tg_argv[0] = 'retrying' and old.attempt_started_at is null then (new.earlier_attempts #>> '{-1,startedAt}')::timestamptz end
  )::log_step]);
  return null;
end $$;

-- Triggers fire in the order of their names.
create trigger log_1_waiting after update of hold on live_runs
  for each row when (new.hold is not null and new.hold is distinct from old.hold) execute function log_live_step('waiting');

create trigger log_2_started after update of attempt_started_at on live_runs
  for each row when (new.attempt_started_at is not null and old.attempt_started_at is null) execute function log_live_step('started');

create trigger log_3_overdue after update of overdue on live_runs
  for each row when (new.overdue and not old.overdue) execute function log_live_step('overdue');

create trigger log_4_retrying after update of attempt on live_runs
  for each row when (new.attempt > old.attempt) execute function log_live_step('retrying');
