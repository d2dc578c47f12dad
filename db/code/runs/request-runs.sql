create function announce_request(task tasks, run_id bigint, action text) returns bigint language plpgsql as $$
begin
  if task.error is not null then
    perform fail('refused', format('"%s" cannot run until it is mended and saved: %s', task.name, task.error));
  end if;
  insert into audit (action, group_name, subject, task_id, after)
  values (action, task.group_name, task.name, task.id, jsonb_build_object('run', run_id));
  perform changed(), wake_doers('work');
  return run_id;
end $$;

-- Asks for a run now, whatever the task's status, and returns its id (the first, in a fan-out).
create function request_run(task_name text, business_date date default null) returns bigint
language plpgsql security definer as $$
declare
  task tasks;
begin
  -- The lock makes a delete wait, and then see this run.
  select * into task from tasks where name = task_name and may('run', group_name) for key share;
  if not found then
    perform lock_tasks(array[task_name], 'run');
    return request_run(task_name, business_date);
  end if;
  return announce_request(task, create_unplanned_run(task, 'request', business_date), 'run.request');
end $$;

create function take_run_request() returns trigger language plpgsql security definer as $$
begin
  perform request_run(new.task_name, new.business_date);
  delete from run_requests where id = new.id;
  return null;
end $$;

create trigger take after insert on run_requests for each row execute function take_run_request();

-- Checks a right over a run, live or ended, and records its use. A run that the login may not see does not exist for it.
create function act_on_run(run_id bigint, needed text, action text, detail jsonb default '{}') returns void
language plpgsql as $$
declare
  run record;
begin
  select f.task_id, f.group_name, coalesce((select name from tasks where id = f.task_id), r.name) as name into run
  from (select task_id, group_name, revision_id from live_runs where id = run_id
        union all select task_id, group_name, revision_id from runs where id = run_id) f
  join revisions r on r.id = f.revision_id
  where may('view', f.group_name) or may(needed, f.group_name);
  if not found then perform fail('not-found', format('There is no run %s.', run_id)); end if;
  perform require(needed, run.group_name);
  if action is null then return; end if;
  insert into audit (action, group_name, subject, task_id, after)
  values (action, run.group_name, run.name, run.task_id, detail || jsonb_build_object('run', run_id));
  perform changed(), wake_doers('review');
end $$;

-- Locks a live run. If it is still in a batch afterwards, a Doer has claimed it.
create function lock_live_run(run_id bigint) returns live_runs language plpgsql as $$
declare
  run live_runs;
begin
  perform unbatch_runs(array(select task_id from live_runs where id = run_id and batch_id is not null), wait_for_rows => true);
  select * into run from live_runs where id = run_id for update;
  return run;
end $$;

create function refuse_run(run_id bigint, rule text) returns void language sql
return fail('refused', format('Run %s is %s. %s', run_id,
  coalesce((select status from runs where id = run_id), (select state from live_runs where id = run_id and state = 'started'), 'waiting'), rule));

create function kill_run(run_id bigint) returns void language plpgsql security definer as $$
declare
  run live_runs;
begin
  perform act_on_run(run_id, 'kill', 'run.kill');
  run := lock_live_run(run_id);
  if run.id is null then
    perform refuse_run(run_id, 'Only a run that is waiting or running can be killed.');
  elsif run.state = 'started' or run.batch_id is not null then
    update live_runs set killed_by = coalesce(killed_by, actor()) where id = run_id;
  else
    perform end_runs(array[ending(run_id, 'killed', 'person', format('Killed by %s while it waited.', actor()))]);
  end if;
end $$;

-- Gives up on a started run, or lets go of the lock that a lost one keeps.
create function mark_run_lost(run_id bigint) returns void language plpgsql security definer as $$
declare
  words text := format('Marked lost by %s.', actor());
begin
  perform act_on_run(run_id, 'kill', 'run.mark-lost');
  if (lock_live_run(run_id)).state = 'started' then
    perform end_runs(array[ending(run_id, 'lost', 'person', words)]);
    return;
  end if;
  perform amend_run(r, ending(run_id, 'lost', 'person', words)) from runs r where id = run_id and status = 'lost' for update;
  if not found then perform refuse_run(run_id, 'Only a run that is running or lost can be marked lost.'); end if;
end $$;

create function mark_run_done(run_id bigint, reason text) returns void language plpgsql security definer as $$
declare
  old runs;
  new run_ending;
begin
  perform act_on_run(run_id, 'run', 'run.mark-done', jsonb_build_object('reason', reason));
  if coalesce(trim(reason), '') = '' then perform fail('input', 'Say why the run is to count as done.'); end if;
  select * into old from runs where id = run_id and status <> 'done' for update;
  if not found then perform refuse_run(run_id, 'Only a run that ended badly can be marked done.'); end if;
  new := ending(run_id, 'done', 'marked', format('Marked done by %s, from %s: %s', actor(), old.status, reason));
  new.ended_at := old.ended_at;
  perform amend_run(old, new);
end $$;

-- Runs the task as it is now, for the business date and target of an ended run.
create function rerun(run_id bigint, from_member integer default null) returns bigint
language plpgsql security definer as $$
declare
  old runs;
  task tasks;
  members integer;
begin
  perform act_on_run(run_id, 'run', null);
  select * into old from runs where id = run_id;
  if not found then perform refuse_run(run_id, 'Only a run that has ended can be run again.'); end if;
  select * into task from tasks where id = old.task_id for key share;
  if not found then perform fail('refused', format('The task of run %s was deleted.', run_id)); end if;
  perform require('run', task.group_name);
  select coalesce(jsonb_array_length(coalesce(definition #> '{job,composite}', definition #> '{job,retry}')), 0)
  into members from revisions where id = task.revision_id;
  if from_member not between 1 and members then
    perform fail('input', format('"%s" has %s members, so a run cannot start from member %s.', task.name, members, from_member));
  end if;
  return announce_request(task,
    create_unplanned_run(task, 'rerun', coalesce(old.last_business_date, old.business_date), old, from_member), 'run.rerun');
end $$;
