-- A step is one entry, or two if it also holds its run's start.
create function log_entries(steps log_step[])
returns table (
  place integer, at timestamptz, event text, run_id bigint, task_id bigint, revision_id bigint,
  group_name text, task_status text, host text, message text)
language sql immutable as $$
  select (step.ordinality * 2 + entry.half)::integer, entry.at, entry.event, step.run_id, step.task_id,
    step.revision_id, step.group_name, step.task_status, step.host, entry.message
  from unnest(steps) with ordinality step, lateral (values
    (0, step.started_at, 'started', null),
    (1, step.at, step.event, step.message)
  ) entry (half, at, event, message)
  where entry.at is not null
$$;

-- Entries, and what their text form needs from the revisions that they name.
create function log_json(entries jsonb) returns jsonb language sql stable
return jsonb_build_object('entries', entries, 'revisions', (
  select coalesce(jsonb_object_agg(id, jsonb_build_object(
    'name', name,
    'schedule', definition -> 'schedule',
    'job', definition -> 'job')), '{}')
  from revisions
  where id = any (array(
    select distinct (entry ->> 'revision_id')::bigint from jsonb_array_elements(entries) entry))));

-- The first page written at or after an instant. Pages are in the order of their times, so halving finds it.
create function find_log_page_at(instant timestamptz) returns bigint language plpgsql stable as $$
declare
  low bigint := 0;
  high bigint := coalesce((select max(id) from log_pages), 0) + 1;
  middle bigint;
begin
  while low < high loop
    middle := (low + high) / 2;
    if (select at from log_pages where id >= middle order by id limit 1) < instant then
      low := middle + 1;
    else
      high := middle;
    end if;
  end loop;
  return low;
end $$;

-- The newest 200 pages that meet a condition. A task that runs often is found soonest by reading backwards,
-- and one that runs seldom by its index.
-- Statistics cannot tell which it is, so the first way gets a short try.
create function find_log_pages(conditions text, lowest bigint, highest bigint, by_task boolean)
returns bigint[] language plpgsql stable as $$
declare
  pages bigint[];
begin
  execute format(
    'select array(
       select id from (select * from log_pages where id between $1 and $2 %s) page
       where %s order by id desc limit 200)',
    case when by_task then 'order by id desc limit 20000' end, conditions)
  into pages using lowest, highest;
  if by_task and cardinality(pages) < 200 then
    -- `offset 0` hides the order, which would tempt the planner to read backwards again.
    execute format(
      'select array(
         select id from (select id from log_pages where %s offset 0) page
         where id between $1 and $2 order by id desc limit 200)',
      conditions)
    into pages using lowest, highest;
  end if;
  return pages;
end $$;

-- One page of the log, newest first.
-- { task?, group?, troubleOnly?, system?, since?, until?, before?: [page, place], limit }
create function list_log(filter jsonb) returns jsonb
language plpgsql stable security definer set jit = off as $$
declare
  most integer := least((filter ->> 'limit')::integer, 5000);
  by_task boolean := filter ? 'task';
  ids bigint[] := tasks_in_filter(filter);
  trouble_only boolean := coalesce((filter -> 'troubleOnly')::boolean, false);
  since timestamptz := coalesce(filter ->> 'since', '-infinity');
  until timestamptz := coalesce(filter ->> 'until', 'infinity');
  before bigint[] := text_list(filter -> 'before');
  conditions text := concat_ws(' and ',
    visible_groups_sql('view'),
    case when by_task then format('task_ids && %L::bigint[]', ids) end,
    chosen_group_sql(filter, names_tasks => by_task),
    case when trouble_only then 'troubled' end,
    case when filter ? 'until' then format('earliest < %L', until) end);
  lowest bigint := case when filter ? 'since' then find_log_page_at(since - interval '1 minute') else 0 end;
  highest bigint := least(
    before[1],
    (select max(id) from log_pages),
    -- A result that waited out an outage is written after its time. Those over an hour late have an index.
    case when filter ? 'until' then greatest(
      find_log_page_at(until + interval '1 hour'),
      (select max(id) from log_pages where at - earliest >= interval '1 hour' and earliest < until)) end);
  outputs jsonb := scope('view-output');
  pages bigint[];
  page bigint;
  entries jsonb := '[]';
begin
  loop
    pages := find_log_pages(conditions, lowest, highest, by_task);
    foreach page in array pages loop
      entries := entries || (
        select coalesce(
          jsonb_agg(to_jsonb(entry) || jsonb_build_object(
            'page', page,
            'message', shown_message(message, event in ('error', 'retrying'), covers(outputs, group_name))
          ) order by place desc), '[]')
        from (
          select * from log_entries((select steps from log_pages where id = page))
          where (not by_task or task_id = any (ids))
            and (not trouble_only or is_trouble(event))
            and at >= since and at < until
            and (before is null or (page, place) < (before[1], before[2]))
          order by place desc limit most - jsonb_array_length(entries)) entry);
      if jsonb_array_length(entries) >= most then return log_json(entries); end if;
    end loop;
    exit when cardinality(pages) < 200;
    highest := pages[200] - 1;
  end loop;
  return log_json(entries);
end $$;
