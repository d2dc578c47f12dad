create view task_rows as
select t.id, t.name, t.group_name, t.status, t.revision, t.timezone, t.error, t.suspended_at, t.suspended_by,
  t.suspended_reason, r.definition, r.saved_by, r.saved_at,
  (select cursor_json(p) from plans p where task_id = t.id and closed_at is null) as cursor
from tasks t join revisions r on r.id = t.revision_id;

create view task_list with (security_barrier) as
select * from task_rows where covers((select scope('view')), group_name);

create view revision_list with (security_barrier) as
select id, task_id, number, name, group_name, definition, saved_by, saved_at from revisions
where covers((select scope('view')), group_name);

create view task_link_list with (security_barrier) as
select t.name as task, l.kind, n.name as needs, t.group_name, n.group_name as needs_group
from task_links l join tasks t on t.id = l.task_id join tasks n on n.id = l.needs_id
where covers((select scope('view')), t.group_name) and covers((select scope('view')), n.group_name);

create view task_count_list with (security_barrier) as
select group_name, status, sum(count)::bigint as count from task_counts
where covers((select scope('view')), group_name) group by 1, 2 having sum(count) > 0;

-- { names?, group?, status?, search?, system? } as a condition on the tasks that this login may see.
create function task_filter_sql(filter jsonb) returns text language plpgsql stable as $$
declare
  words text[] := string_to_array(lower(filter ->> 'search'), ' ');
  pieces text[] := array(select unnest(trigrams(word)) from unnest(words) word);
begin
  return concat_ws(' and ', visible_groups_sql('view'),
    case when filter ? 'names' then format('name = any (%L::text[])', text_list(filter -> 'names')) end,
    case when filter ? 'group' then format('group_name = %L', filter ->> 'group')
      when not filter ? 'names' and (filter -> 'system')::boolean is not true then format('group_name <> %L', system_group()) end,
    case when filter ? 'status' then format('status = %L', filter ->> 'status') end,
    case when pieces <> '{}' then format('(trigrams(search_text(name, group_name)) collate "C") @> %L::text[]', pieces) end,
    (select string_agg(format('strpos(search_text(name, group_name), %L) > 0', word), ' and ') from unnest(words) word));
end $$;

-- One page of tasks. A barrier view cannot pass an order and a limit down to an index; a function can.
-- { names?, group?, status?, search?, system?, sort: 'group' | 'name' | 'next', descending?, after?, limit }
create function list_tasks(filter jsonb) returns table (task task_list, key jsonb)
language plpgsql stable security definer set jit = off as $$
declare
  direction text := case when (filter -> 'descending')::boolean then 'desc' else 'asc' end;
  beyond text := case direction when 'desc' then '<' else '>' end;
  after jsonb := filter -> 'after';
  conditions text := task_filter_sql(filter);
  columns text := case filter ->> 'sort' when 'name' then 'name' else 'group_name, name' end;
  page text;
begin
  if filter ->> 'sort' = 'next' then
    -- Tasks with a next time first, in its order, and then the rest.
    page := format($page$
      select id, jsonb_build_array(next_at, id) as key, row_number() over (order by next_at, id) as place from (
        (select t.id, p.next_at from plans p join tasks t on t.id = p.task_id
         where t.status = 'active' and p.closed_at is null and p.next_at is not null
           and (p.next_at, p.task_id) > (%2$L::timestamptz, %3$L::bigint) and %1$s
         order by p.next_at, p.task_id limit $1)
        union all
        (select id, 'infinity' from tasks t where %4$s and ('infinity', id) > (%2$L::timestamptz, %3$L::bigint) and %1$s
         order by id limit $1)
      ) both_kinds order by place limit $1
    $page$, conditions, coalesce(after ->> 0, '-infinity'), coalesce(after ->> 1, '0'),
      case filter ->> 'status' when 'active' then 'false' else 'status <> ''active''' end);
  else
    page := format('select id, jsonb_build_array(%2$s) as key, row_number() over (order by %3$s) as place
      from (select * from tasks where %1$s order by %3$s limit $1) t',
      concat_ws(' and ', conditions, (
        select format('(%s) %s (%s)', columns, beyond, string_agg(quote_literal(part), ', ')) from unnest(text_list(after)) part having count(*) > 0)),
      columns, replace(columns, ',', ' ' || direction || ',') || ' ' || direction);
  end if;
  return query execute format('select (select row(r.*)::task_list from task_rows r where r.id = page.id), key from (%s) page order by place', page)
  using (filter -> 'limit')::integer;
end $$;

-- The schedules of one page of tasks, for a forecast. Tasks that must have the same times share an entry.
-- `dueBefore` leaves out those whose plans show that they have no time between now and then.
-- { names?, group?, status?, search?, system?, dueBefore?, after?: id, limit }
create function list_schedules(filter jsonb) returns json language plpgsql stable security definer
set jit = off set work_mem = '32MB' as $$
declare
  page json;
begin
  execute format($page$
    select json_build_object('next', case when sum(size) = $2 then max(last) end,
      'alike', coalesce(json_agg(json_build_object('schedule', schedule, 'cursor', cursor, 'names', names, 'groups', groups))
        filter (where schedule is not null), '[]'))
    from (
      select schedule, count(*) as size, max(t.id) as last, array_agg(t.name) as names, array_agg(t.group_name) as groups,
        case when p.spent is not null then json_build_object('through', to_ms(min(p.through)), 'spent', p.spent,
          'since', to_ms(min(p.opened_at)), 'calendarVersion', p.calendar_version) end as cursor
      from (select id, name, group_name, revision_id from tasks where %s and id > $1 order by id limit $2) t
      cross join lateral (
        select (definition -> 'schedule')::text collate "C" as schedule, holiday_sets <> '{}' as heeds_holidays
        from revisions where id = t.revision_id offset 0) r
      left join lateral (select * from plans where task_id = t.id and closed_at is null offset 0) p on true
      group by schedule, p.spent, p.calendar_version, case when heeds_holidays then p.opened_at end,
        case when heeds_holidays and p.calendar_version < (select max(id) from calendar_versions) then p.through end
    ) alike
  $page$, concat_ws(' and ', task_filter_sql(filter), case when filter ? 'dueBefore' then format(
    'id in (select task_id from plans where closed_at is null and task_id > $1 and (stale or next_at < %L or through > call_time()))',
    filter ->> 'dueBefore') end))
  into page using coalesce((filter ->> 'after')::bigint, 0), (filter -> 'limit')::integer;
  return page;
end $$;

-- The latest runs of each of these tasks, newest first, live ones included.
create function recent_runs(task_ids bigint[], most integer)
returns table (task_id bigint, id bigint, status text, planned_at timestamptz, started_at timestamptz, ended_at timestamptz)
language plpgsql stable security definer set jit = off as $$
declare
  visible jsonb := scope('view');
begin
  return query
  select t.id, r.* from unnest(task_ids) t (id) cross join lateral (
    select * from (
      (select l.id, live_status(l), l.planned_at, l.started_at, null::timestamptz from live_runs l
       where l.task_id = t.id and l.planned_at <= call_time() and covers(visible, l.group_name) order by l.state = 'started' desc, l.planned_at limit 3)
      union all
      (select h.id, h.status, h.planned_at, h.started_at, h.ended_at from runs h
       where h.task_id = t.id and covers(visible, h.group_name) order by h.planned_at desc, h.id desc limit most)
    ) both_kinds order by 3 desc, 1 desc
  ) r;
end $$;
