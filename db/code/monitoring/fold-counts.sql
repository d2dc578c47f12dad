-- Writers only insert counts, so that none waits for another. This adds their rows up, to keep reading cheap.
create function fold_counts() returns void language plpgsql as $$
begin
  -- The limit ends the count as soon as there are enough rows to be worth folding.
  if (select count(*) from (select from changes limit 20) few) = 20 then
    with merged as (delete from changes returning count)
    insert into changes (count) select sum(count) from merged;
  end if;

  with merged as (
    delete from run_counts where not folded returning *
  ), totalled as (
    insert into run_totals (hour, status, count, unlisted)
    select hour, status, sum(count), sum(unlisted) from merged
    where group_name <> system_group() group by hour, status
    on conflict (hour, status) do update
    set count = run_totals.count + excluded.count, unlisted = run_totals.unlisted + excluded.unlisted
  )
  insert into run_counts (hour, group_name, doer, status, count, unlisted, folded)
  select hour, group_name, doer, status, sum(count), sum(unlisted), true from merged
  group by hour, group_name, doer, status
  on conflict (hour, group_name, doer, status) where folded
  do update set count = run_counts.count + excluded.count, unlisted = run_counts.unlisted + excluded.unlisted;

  if exists (select from task_counts where not folded) then
    with merged as (delete from task_counts returning *)
    insert into task_counts (group_name, status, count, folded)
    select group_name, status, sum(count), true from merged
    group by group_name, status having sum(count) <> 0;
  end if;
end $$;
