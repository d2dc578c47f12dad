create type task_save as (
  id bigint,
  is_new boolean,
  definition jsonb,
  old_definition jsonb,
  number integer,
  timezone text,
  suspended boolean,
  next_at timestamptz
);

-- Each item is { id?, expectedRevision, definition, timezone, suspended?, nextAt }; without an id it is new.
create function save_tasks(items jsonb, calendar_version bigint) returns void language plpgsql as $$
declare
  saves task_save[];
  ids bigint[];
  edited bigint[];
  fault record;
  now timestamptz;
begin
  edited := array(select (item ->> 'id')::bigint from jsonb_array_elements(items) item where item ? 'id');
  perform require('edit', group_name) from (select distinct group_name from tasks where id = any (edited)) groups;
  perform from tasks where id = any (edited) order by id for no key update;

  select i.definition ->> 'name' as name, r.saved_by, r.saved_at into fault
  from jsonb_to_recordset(items) i (id bigint, "expectedRevision" integer, definition jsonb)
  left join tasks t on t.id = i.id left join revisions r on r.id = t.revision_id
  where i.id is not null and t.revision is distinct from i."expectedRevision" limit 1;
  if found then
    perform fail('conflict', format('"%s" was %s, after you opened it. Nothing was saved.', fault.name, coalesce(
      'changed by ' || fault.saved_by || ' at ' || to_char(fault.saved_at at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS "UTC"'), 'deleted')));
  end if;

  saves := array(
    select (coalesce(i.id, nextval('tasks_id_seq')), i.id is null, i.definition, r.definition, coalesce(t.revision, 0) + 1,
      i.timezone, i.suspended, from_ms(i."nextAt"))::task_save
    from jsonb_to_recordset(items) i (id bigint, definition jsonb, timezone text, suspended boolean, "nextAt" double precision)
    left join tasks t on t.id = i.id left join revisions r on r.id = t.revision_id);
  ids := array(select id from unnest(saves));
  perform require_rights_to_save(saves);

  select s.definition ->> 'name' as name into fault from unnest(saves) s join tasks t on t.name = s.definition ->> 'name'
  where t.id <> s.id and not exists (select from unnest(edited) e (id) where e.id = t.id) limit 1;
  if found then perform fail('conflict', format('There is already a task named "%s". Nothing was saved.', fault.name)); end if;

  with revised as (
    insert into revisions (task_id, number, definition) select id, number, definition from unnest(saves)
    returning id, task_id, name, group_name
  ), saved as (
    select s.*, r.id as revision_id, r.name, r.group_name from unnest(saves) s join revised r on r.task_id = s.id
  ), created as (
    insert into tasks (id, name, group_name, revision_id, revision, timezone, has_future, suspended_at, suspended_by)
    select id, name, group_name, revision_id, number, timezone, next_at is not null,
      case when suspended then clock() end, case when suspended then actor() end
    from saved where is_new
  )
  update tasks t set name = s.name, group_name = s.group_name, revision_id = s.revision_id, revision = s.number,
    timezone = coalesce(s.definition #>> '{schedule,timezone}', t.timezone), has_future = s.next_at is not null, error = null
  from saved s where t.id = s.id and not s.is_new;

  insert into audit (action, group_name, subject, task_id, before, after)
  select case when is_new then 'task.create' else 'task.edit' end, coalesce(definition ->> 'group', ''),
    definition ->> 'name', id, old_definition, definition
  from unnest(saves)
  -- Whoever audits the group that a task left sees that it went.
  union all select 'task.move', coalesce(old_definition ->> 'group', ''), old_definition ->> 'name', id, old_definition, null
  from unnest(saves) where not is_new and definition -> 'group' is distinct from old_definition -> 'group';

  select r.name, set_name into fault from unnest(ids) s (id) join tasks t using (id) join revisions r on r.id = t.revision_id,
    unnest(r.holiday_sets) set_name where set_name <> '' and not exists (select from holiday_sets where name = set_name) limit 1;
  if found then perform fail_task(fault.name, 'schedule', format('there is no holiday set named "%s".', fault.set_name)); end if;
  perform link_tasks(ids);
  perform link_secrets(saves);

  -- Last, so that Doers are kept from these tasks' runs for as short a time as can be.
  now := rewind_plans(edited);
  perform close_plans(array(
    select id from unnest(saves) where not is_new and definition -> 'schedule' is distinct from old_definition -> 'schedule'), now);
  update plans p set revision_id = t.revision_id from tasks t
  where t.id = any (edited) and p.task_id = t.id and p.closed_at is null;
  perform open_plans(array(select (id, next_at, calendar_version)::plan_hint from unnest(saves)), now);
  -- A run that has not started yet runs what was just saved.
  update live_runs l set revision_id = r.id, group_name = r.group_name, run_on = r.run_on, lock_name = r.lock_name,
    needs_key = needs_key(r)
  from tasks t join revisions r on r.id = t.revision_id
  where t.id = any (edited) and l.task_id = t.id and l.state <> 'started' and l.batch_id is null and l.attempt = 1;
end $$;

create function apply_each_change(changes jsonb) returns void language plpgsql as $$
declare
  deleted_sets text[] := coalesce(text_list(changes -> 'deleteHolidaySets'), '{}');
  calendar bigint := changes ->> 'calendarVersion';
begin
  if changes ? 'tasks' then perform store_new_zones(changes -> 'tasks', changes -> 'zoneOffsets'); end if;
  if changes ? 'settings' then perform save_settings(changes -> 'settings'); end if;
  if changes ? 'holidaySets' or deleted_sets <> '{}' then
    perform save_holiday_sets(coalesce(changes -> 'holidaySets', '[]'), deleted_sets);
  end if;
  if changes ? 'suspend' then perform suspend_tasks(text_list(changes -> 'suspend')); end if;
  if changes ? 'tasks' then perform save_tasks(changes -> 'tasks', calendar); end if;
  if changes ? 'activate' then perform activate_tasks(changes -> 'activate', calendar); end if;
  if changes ? 'deleteTasks' then perform delete_tasks(text_list(changes -> 'deleteTasks')); end if;
  if deleted_sets <> '{}' then perform refuse_sets_in_use(deleted_sets); end if;
end $$;

-- Saves settings, holiday sets and tasks, all or nothing. A dry run makes every check and keeps nothing.
create function apply_changes(changes jsonb, dry_run boolean default false) returns void
language plpgsql security definer set jit = off set plan_cache_mode = force_custom_plan as $$
begin
  perform require_member();
  perform apply_each_change(changes);
  if dry_run then raise sqlstate 'BF001'; end if;
  perform changed(), wake_doers('review');
exception when sqlstate 'BF001' then
  return;
end $$;
