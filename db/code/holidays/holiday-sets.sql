create function name_holiday_set(set_name text) returns text language sql immutable
return case set_name when '' then 'The default holiday set' else 'The holiday set "' || set_name || '"' end;

-- `saved` lists { definition, expectedVersion? }, where 0 expects that there is no such set.
create function save_holiday_sets(saved jsonb, deleted text[]) returns void language plpgsql as $$
declare
  item jsonb;
  set_name text;
  old holiday_sets;
  changed_sets text[] := deleted;
  affected_tasks bigint[];
begin
  perform require('holidays');
  lock table holiday_sets in exclusive mode;
  for item in select jsonb_array_elements(saved) loop
    set_name := coalesce(item #>> '{definition,name}', '');
    select * into old from holiday_sets where name = set_name;
    if (item ->> 'expectedVersion')::integer <> coalesce(old.version, 0) then
      perform fail('conflict', format('%s was %s after you opened it. Nothing was saved.',
        name_holiday_set(set_name), coalesce('changed by ' || old.saved_by, 'deleted')));
    end if;
    continue when old.definition = item -> 'definition';
    -- Counted across all sets, so that a new set never has the version of a deleted one of its name.
    insert into holiday_sets (name, definition, version)
    values (
      set_name, item -> 'definition', greatest(old.version, (select max(id) from calendar_versions), 0) + 1)
    on conflict (name) do update set
      definition = excluded.definition,
      version = excluded.version,
      saved_by = excluded.saved_by,
      saved_at = excluded.saved_at;
    insert into audit (action, subject, before, after) values (
      case when old.name is null then 'holidays.create' else 'holidays.edit' end,
      set_name,
      old.definition,
      item -> 'definition');
    changed_sets := changed_sets || set_name;
  end loop;
  foreach set_name in array deleted loop
    delete from holiday_sets where name = set_name returning * into old;
    if not found then
      perform fail('not-found', format('There is no holiday set named "%s".', set_name));
    end if;
    insert into audit (action, subject, before) values ('holidays.delete', set_name, old.definition);
  end loop;
  if changed_sets = '{}' then return; end if;

  insert into calendar_versions (sets)
  select coalesce(jsonb_agg(definition order by name), '[]') from holiday_sets;
  affected_tasks := array(
    select plans.task_id from plans join revisions on revisions.id = plans.revision_id
    where revisions.holiday_sets && changed_sets and plans.closed_at is null);
  perform rewind_plans(affected_tasks);
  update plans set stale = true where task_id = any (affected_tasks) and closed_at is null;
end $$;

create function refuse_sets_in_use(deleted text[]) returns void language plpgsql as $$
declare
  used record;
begin
  select set_name, count(*) as tasks, min(tasks.name) filter (where may('view', tasks.group_name)) as example
  into used
  from tasks join revisions on revisions.id = tasks.revision_id,
    unnest(revisions.holiday_sets || text_list(revisions.definition #> '{onlyOn,holidays}')) set_name
  where set_name = any (deleted) group by set_name limit 1;
  if found then
    perform fail('refused', format('%s is used by %s%s, so it cannot be deleted.',
      name_holiday_set(used.set_name),
      used.tasks || case used.tasks when 1 then ' task' else ' tasks' end,
      ' ("' || used.example || '")'));
  end if;
end $$;
