-- Who is acting. The embedded database has one login, so its host names the OS user instead.
create function actor() returns text language sql stable
return coalesce(
  case when current_setting('is_superuser') = 'on'
    then nullif(current_setting('belfry.os_user', true), '') end,
  session_user::text
);
