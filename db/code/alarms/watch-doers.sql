create function note_doer_status() returns trigger language plpgsql set search_path = belfry, pg_temp as $$
begin
  if new.status = 'lost' then
    perform set_alert('doer-lost', new.name, true,
      format('The Doer on %s stopped answering at %s UTC.',
        new.host, to_char(new.last_seen at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS')));
  end if;
  -- It may have been started again, under the same name, before its old lease ran out.
  if exists (
    select from doers
    where name = new.name and status = 'alive' and only_request is null and started_at >= new.started_at)
  then
    perform set_alert('doer-lost', new.name, false, 'It is answering again.');
  end if;
  return null;
end $$;

create trigger note_new after insert on doers
  for each row when (new.only_request is null) execute function note_doer_status();

create trigger note_status after update of status on doers
  for each row
  when (new.only_request is null and new.status <> old.status and 'lost' in (new.status, old.status))
  execute function note_doer_status();
