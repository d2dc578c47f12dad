-- A task's run at one time, before it is fanned out over its targets.
create type new_run as (
  task_id bigint,
  revision_id bigint,
  trigger text,
  request_id bigint,
  nominal_at timestamptz,
  planned_at timestamptz,
  following_at timestamptz,
  business_date date,
  batch_id bigint,
  batch_position integer
);

create function members_or_mail_need_key(revision revisions) returns boolean language plpgsql stable as $$
begin
  return exists (
    select from revisions r
    where r.id = any (array(select revision_id from tasks where name = any (revision.member_tasks)) || revision.id)
      and (r.names_secret or r.sends_mail and (select value @? '$.mail.*.secret' from settings))
  );
end $$;

-- Whether only a Doer that holds the key can run it.
create function needs_key(revision revisions) returns boolean language sql stable
return revision.names_secret
  or (revision.sends_mail or revision.member_tasks <> '{}') and members_or_mail_need_key(revision);

-- Returns the first id. With `repeated`, makes only that run's target.
create function create_runs(wanted new_run[], repeated runs default null, from_member integer default null)
returns bigint language plpgsql as $$
declare
  first_id bigint;
begin
  with created as (
    insert into live_runs (
      task_id, revision_id, group_name, trigger, request_id, nominal_at, planned_at, following_at, business_date,
      target, due_at, run_on, needs_key, lock_name, batch_id, batch_position, requested_by, rerun_of, from_member)
    select n.task_id, n.revision_id, r.group_name, n.trigger, n.request_id, n.nominal_at, n.planned_at,
      n.following_at, n.business_date, t.target, n.planned_at + coalesce(r.spacing * (t.place - 1), '0'),
      r.run_on, needs_key(r), r.lock_name, n.batch_id, n.batch_position,
      case when n.trigger in ('request', 'rerun') then actor() end, repeated.id, from_member
    from unnest(wanted) n
    cross join lateral (select * from revisions where id = n.revision_id offset 0) r
    cross join unnest(case when repeated.target <> '' then array[repeated.target] else coalesce(r.targets, '{""}') end)
      with ordinality t (target, place)
    on conflict do nothing
    returning id
  )
  select min(id) into first_id from created;
  return first_id;
end $$;

-- Creates a run that no schedule planned.
create function create_unplanned_run(task tasks, trigger text, business_date date,
  repeated runs default null, from_member integer default null) returns bigint language plpgsql as $$
declare
  now timestamptz := clock();
begin
  return create_runs(array[(
    task.id, task.revision_id, trigger, nextval('request_ids'),
    coalesce(repeated.last_nominal_at, repeated.nominal_at, now), now, null,
    coalesce(business_date, local_time(now, task.timezone)::date), null, null
  )::new_run], repeated, from_member);
end $$;
