-- Who is acting. The embedded database has one login, so its host names the OS user instead.
create function actor() returns text language sql stable
return coalesce(
  case when current_setting('is_superuser') = 'on' then nullif(current_setting('belfry.os_user', true), '') end,
  session_user::text
);

create table audit (
  id bigint generated always as identity primary key,
  -- Whole milliseconds, so that it can be a page's key in JavaScript.
  at timestamptz not null default clock(),
  login text not null default actor(),
  -- What the client calls itself; unlike the login, it is not proof.
  application text not null default current_setting('application_name'),
  -- Such as `task.edit` or `run.kill`.
  action text not null,
  -- Null for what belongs to no group, such as settings.
  group_name text,
  subject text not null,
  task_id bigint,
  before jsonb,
  after jsonb
);
-- One for each way of paging through it.
create index on audit (at, id);
create index on audit (group_name, at, id);
create index on audit (login, at, id);
create index on audit (action, at, id);
create index on audit (task_id, at, id) where task_id is not null;
create index on audit (left(subject, 200), at, id) where task_id is null;

create function refuse_audit_change() returns trigger language plpgsql as $$
begin
  raise exception 'The audit trail is append-only.' using errcode = 'BF403';
end $$;
create trigger append_only before update or delete or truncate on audit
  for each statement execute function refuse_audit_change();
