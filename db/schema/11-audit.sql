-- Who is acting. The embedded database has one login, so its host names the OS user instead.
create function actor() returns text language sql stable
return coalesce(
  case when current_setting('is_superuser') = 'on' then nullif(current_setting('belfry.os_user', true), '') end,
  session_user::text
);

create table audit (
  id bigint generated always as identity primary key,
  at timestamptz not null default clock_timestamp(),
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
