-- As a subquery, `is_member()` is asked once, and not for each row.
create view calendar_history with (security_barrier) as
select id as version, sets from calendar_versions where (select is_member());

create view calendar with (security_barrier) as
select id as version, sets from calendar_versions
where id = (select max(id) from calendar_versions) and is_member();

create view holiday_set_list with (security_barrier) as
select * from holiday_sets where (select is_member());
