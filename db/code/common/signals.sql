create function changed() returns void language plpgsql as $$
begin
  insert into changes default values;
end $$;

-- A hint only: a Doer that does not hear it finds the same on its next heartbeat.
-- 'work': there may be something to start or kill. 'review': a held run may be free to go.
create function wake_doers(reason text) returns void language sql
return pg_notify('belfry_doers', reason);
