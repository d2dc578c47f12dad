create function fold_counts() returns void language plpgsql as $$
begin
  if (select count(*) from (select from changes limit 20) few) = 20 then
    with merged as (delete from changes returning count) insert into changes select sum(count) from merged;
  end if;
  with merged as (delete from run_counts where not folded returning *), totalled as (
    insert into run_totals as t select hour, status, sum(count) from merged where group_name <> system_group() group by 1, 2
    on conflict (hour, status) do update set count = t.count + excluded.count
  )
  insert into run_counts as c select hour, group_name, doer, status, sum(count), true from merged group by 1, 2, 3, 4
  on conflict (hour, group_name, doer, status) where folded do update set count = c.count + excluded.count;
  if exists (select from task_counts where not folded) then
    with merged as (delete from task_counts returning *)
    insert into task_counts select group_name, status, sum(count), true from merged group by 1, 2 having sum(count) <> 0;
  end if;
end $$;
