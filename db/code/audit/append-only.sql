create function refuse_audit_change() returns trigger language plpgsql as $$
begin
  raise exception 'The audit trail is append-only.' using errcode = 'BF403';
end $$;

create trigger append_only before update or delete or truncate on audit
  for each statement execute function refuse_audit_change();
