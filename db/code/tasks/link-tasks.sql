create function fail_task(task_name text, key text, message text) returns void language sql
return fail('input', format('Task "%s": %s', task_name, message), jsonb_build_object('task', task_name, 'key', key));

create function refuse_cycles(saved bigint[]) returns void language plpgsql as $$
declare
  remaining bigint[];
  fewer bigint[];
  path bigint[];
  step bigint;
begin
  -- Peels off the tasks that wait for nothing; what stays leads into a cycle.
  remaining := array(
    with recursive reached (id) as (
      select unnest(saved)
      union select l.needs_id from reached join task_links l on l.task_id = reached.id and l.kind = 'after')
    select id from reached);
  for depth in 1..1001 loop
    fewer := array(
      select distinct l.task_id from task_links l
      join unnest(remaining) waiter (id) on waiter.id = l.task_id join unnest(remaining) awaited (id) on awaited.id = l.needs_id
      where l.kind = 'after');
    if fewer = '{}' then return; end if;
    exit when cardinality(fewer) = cardinality(remaining);
    remaining := fewer;
    if depth > 1000 then perform fail('input', 'A chain of "after" may be at most 1,000 tasks long.'); end if;
  end loop;
  step := remaining[1];
  while step <> all (coalesce(path, '{}')) loop
    path := path || step;
    select min(needs_id) into step from task_links where task_id = step and kind = 'after' and needs_id = any (remaining);
  end loop;
  path := path[array_position(path, step):] || step;
  perform fail_task(
    (select name from tasks where id = any (path) order by id = any (saved) desc limit 1), 'after',
    'these tasks would wait for each other for ever: ' || (
      select string_agg(case when may('view', t.group_name) then t.name else '(a task in another group)' end, ' → ' order by place)
      from unnest(path) with ordinality p (id, place) join tasks t using (id)) || '.');
end $$;

-- Resolves what the saved tasks name, and checks it from both ends.
create function link_tasks(saved bigint[]) returns void language plpgsql as $$
declare
  visible jsonb := scope('view');
  fault record;
begin
  delete from task_links where task_id = any (saved);
  with named as materialized (
    select t.id, t.name, link.kind, link.needs,
      (select n.id from tasks n where n.name = link.needs and (covers(visible, n.group_name)
        -- A link that someone with wider rights made may be kept.
        or exists (select from revisions p where p.task_id = t.id and p.number = t.revision - 1
                   and p.definition -> 'after' ? link.needs))) as needs_id
    from unnest(saved) s (id) join tasks t using (id) join revisions r on r.id = t.revision_id
    cross join lateral (
      select 'after', unnest(text_list(r.definition -> 'after')) union select 'member', unnest(r.member_tasks)
    ) link (kind, needs)
    where r.has_after or r.member_tasks <> '{}'
  ), linked as (
    insert into task_links select id, kind, needs_id from named where needs_id is not null
  )
  select * into fault from named order by needs_id nulls first limit 1;
  if found then
    if fault.needs_id is null then
      perform fail_task(fault.name, case fault.kind when 'after' then 'after' else 'job' end,
        format('there is no task named "%s".', fault.needs));
    end if;
    -- Two saves at once could each add half of a cycle.
    lock table link_turn in exclusive mode;
    perform refuse_cycles(array(select distinct task_id from task_links where task_id = any (saved) and kind = 'after'));
  end if;

  select * into fault from (
    select case when t.id = any (saved) then t.name else n.name end as name, case
      when not coalesce(case l.kind when 'after' then r.definition -> 'after' ? n.name else n.name = any (r.member_tasks) end, false)
        then 'another task, which you may not change, refers to it by its old name.'
      when l.kind = 'member' and n.group_name <> t.group_name
        then format('"%s" is a member of "%s", so they must be in one group.', n.name, t.name)
      when l.kind = 'member' and needed.definition -> 'job' ?| '{composite,retry}'
        then format('"%s" is a member of "%s", so its job cannot be a composite or a retry: they do not nest.', n.name, t.name)
      end as message
    from (select * from task_links where task_id = any (saved) union select * from task_links where needs_id = any (saved)) l
    join tasks t on t.id = l.task_id join revisions r on r.id = t.revision_id
    join tasks n on n.id = l.needs_id join revisions needed on needed.id = n.revision_id
  ) checked where message is not null limit 1;
  if found then perform fail_task(fault.name, 'job', fault.message); end if;
end $$;
