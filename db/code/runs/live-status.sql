create function live_status(run live_runs) returns text language sql immutable
return case when run.state <> 'started' then 'waiting' when run.overdue then 'overdue' else 'started' end;
