create function count_tasks() returns trigger language plpgsql as $$
begin
  if tg_op <> 'DELETE' then
    insert into belfry.task_counts (group_name, status, count)
    select group_name, status, count(*) from added group by group_name, status;
  end if;
  if tg_op <> 'INSERT' then
    insert into belfry.task_counts (group_name, status, count)
    select group_name, status, -count(*) from removed group by group_name, status;
  end if;
  return null;
end $$;

create trigger count_inserted after insert on tasks referencing new table as added
  for each statement execute function count_tasks();

create trigger count_updated after update on tasks referencing old table as removed new table as added
  for each statement execute function count_tasks();

create trigger count_deleted after delete on tasks referencing old table as removed
  for each statement execute function count_tasks();
