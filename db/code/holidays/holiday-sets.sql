create view calendar_history with (security_barrier) as
select id as version, sets from calendar_versions where (select is_member());

create view calendar with (security_barrier) as
select id as version, sets from calendar_versions where id = (select max(id) from calendar_versions) and is_member();

create view holiday_set_list with (security_barrier) as select * from holiday_sets where (select is_member());

-- `saved` lists { definition, expectedVersion? }, where 0 expects that there is no such set.
create function save_holiday_sets(saved jsonb, deleted text[]) returns void language plpgsql as $$
declare
  item jsonb;
  set_name text;
  old holiday_sets;
  touched text[] := deleted;
  affected bigint[];
begin
  perform require('holidays');
  lock table holiday_sets in exclusive mode;
  for item in select jsonb_array_elements(saved) loop
    set_name := coalesce(item #>> '{definition,name}', '');
    select * into old from holiday_sets where name = set_name;
    if (item ->> 'expectedVersion')::integer <> coalesce(old.version, 0) then
      perform fail('conflict', format('%s was %s after you opened it. Nothing was saved.',
        case set_name when '' then 'The default holiday set' else format('The holiday set "%s"', set_name) end,
        coalesce('changed by ' || old.saved_by, 'deleted')));
    end if;
    continue when old.definition = item -> 'definition';
    insert into holiday_sets as s (name, definition) values (set_name, item -> 'definition')
    on conflict (name) do update set definition = excluded.definition, version = s.version + 1,
      saved_by = excluded.saved_by, saved_at = excluded.saved_at;
    insert into audit (action, subject, before, after) values (
      case when old.name is null then 'holidays.create' else 'holidays.edit' end, set_name, old.definition, item -> 'definition');
    touched := touched || set_name;
  end loop;
  foreach set_name in array deleted loop
    delete from holiday_sets where name = set_name returning * into old;
    if not found then perform fail('not-found', format('There is no holiday set named "%s".', set_name)); end if;
    insert into audit (action, subject, before) values ('holidays.delete', set_name, old.definition);
  end loop;
  if touched = '{}' then return; end if;

  insert into calendar_versions (sets) select coalesce(jsonb_agg(definition order by name), '[]') from holiday_sets;
  affected := array(
    select p.task_id from plans p join revisions r on r.id = p.revision_id
    where r.holiday_sets && touched and p.closed_at is null);
  perform rewind_plans(affected);
  update plans set stale = true where task_id = any (affected) and closed_at is null;
end $$;

create function refuse_sets_in_use(deleted text[]) returns void language plpgsql as $$
declare
  used record;
begin
  select set_name, count(*) as tasks, min(t.name) filter (where may('view', t.group_name)) as example into used
  from tasks t join revisions r on r.id = t.revision_id, unnest(r.holiday_sets) set_name
  where set_name = any (deleted) group by set_name limit 1;
  if found then
    perform fail('refused', format('%s is used by %s%s, so it cannot be deleted.',
      case used.set_name when '' then 'The default holiday set' else format('The holiday set "%s"', used.set_name) end,
      used.tasks || case used.tasks when 1 then ' task' else ' tasks' end, ' ("' || used.example || '")'));
  end if;
end $$;
