-- Format 1, which is released and never changes. The few functions here are those that tables are built on.
create schema if not exists belfry;
set local search_path = belfry, pg_temp;

create table installation (
  only_row boolean primary key default true check (only_row),
  id uuid not null default gen_random_uuid(),
  format integer not null default 1,
  -- A restored or copied database plans nothing until someone resumes it.
  paused_since timestamptz,
  -- The public key that secrets are sealed to.
  doer_key text,
  -- While that is being rotated, they are sealed to the next one too, so that either opens them.
  next_key text
);
insert into installation default values;

-- Planned times are whole milliseconds, so that they pass through JavaScript unchanged.
create function clock() returns timestamptz language sql volatile
return date_trunc('milliseconds', clock_timestamp());

-- A task file's duration as elapsed time: `1d` is 24 hours, even across a clock change.
create function duration(spelled text) returns interval language sql immutable strict
return (
  select sum(part[1]::double precision * case part[2]
    when 'd' then interval '24 hours' when 'h' then interval '1 hour' when 'm' then interval '1 minute'
    when 's' then interval '1 second' else interval '1 millisecond' end)
  from regexp_matches(spelled, '([0-9.]+)(ms|d|h|m|s)', 'g') part
);

-- One JSON text, or a list of them, as an array.
create function text_list(value jsonb) returns text[] language sql immutable strict
return array(select item #>> '{}' from jsonb_path_query(value, 'lax $[*]') item);

-- Consoles poll the sum to learn that something changed. Writers only insert, so none waits for another.
create table changes (count bigint not null default 1)
with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);

create table roles (
  name text primary key,
  rights text[] not null,
  built_in boolean not null default false
);
insert into roles (name, rights, built_in) values
  ('Admin', '{view,view-output,run,kill,suspend,edit,delete,edit-code,use-secrets,holidays,settings,secrets,roles,audit,doer}', true),
  ('Manager', '{view,view-output,run,kill,suspend,edit,delete,edit-code,use-secrets,holidays}', true),
  ('Operator', '{view,view-output,run,kill,suspend}', true),
  ('Auditor', '{view,view-output,audit}', true),
  ('Doer', '{doer}', true);

-- The logins that Belfry let in. Each also has a grant on the schema, which PostgreSQL ties to the login
-- itself and not to its name: one that is dropped and made again has lost it, and reaches nothing.
create table logins (
  name name primary key,
  -- Belfry changes the password of, or drops, only a login that it made.
  made_here boolean not null default false,
  -- Which login of which server it was, for a restore to tell a namesake by.
  server text,
  role_id bigint not null
);

create table role_grants (
  login name not null references logins on delete cascade,
  role text not null references roles on update cascade,
  -- Null: every group. Tasks without a group are in the group ''.
  group_name text,
  unique nulls not distinct (login, role, group_name)
);

-- The group of Belfry's own tasks, which only Admins see.
create function system_group() returns text language sql immutable return 'Belfry';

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

create table settings (
  only_row boolean primary key default true check (only_row),
  value jsonb not null default '{}',
  version integer not null default 1,
  heartbeat interval not null generated always as (duration(coalesce(value ->> 'heartbeat', '2s'))) stored,
  -- Never under three heartbeats, so that one slow beat does not lose a Doer.
  lease interval not null generated always as (
    greatest(duration(coalesce(value ->> 'lease', '15s')), 3 * duration(coalesce(value ->> 'heartbeat', '2s')))
  ) stored
);
insert into settings default values;

-- Every saved form of a task. Runs refer to these, so they outlive the task.
create table revisions (
  id bigint generated always as identity primary key,
  task_id bigint not null,
  number integer not null,
  -- The task as the task file spells it, less `suspended`.
  definition jsonb not null,
  saved_by text not null default actor(),
  saved_at timestamptz not null default clock_timestamp(),
  -- What SQL decides by. It is derived here, so that no caller can claim otherwise.
  name text not null generated always as (definition ->> 'name') stored,
  group_name text not null generated always as (coalesce(definition ->> 'group', '')) stored,
  scheduled boolean not null generated always as (definition ? 'schedule') stored,
  run_on text generated always as (lower(definition ->> 'runOn')) stored,
  lock_name text generated always as (definition ->> 'lock') stored,
  overlap text not null generated always as (coalesce(definition ->> 'overlap', 'skip')) stored,
  missed text not null generated always as (coalesce(definition ->> 'missed', 'report')) stored,
  missed_after interval not null generated always as (
    coalesce(duration(definition ->> 'missedAfter'), interval '1 minute')) stored,
  start_within interval generated always as (duration(definition ->> 'startWithin')) stored,
  max_attempts integer not null generated always as (coalesce((definition #>> '{attempts,max}')::integer, 1)) stored,
  attempt_delay interval generated always as (duration(definition #>> '{attempts,delay}')) stored,
  attempt_backoff real generated always as ((definition #>> '{attempts,backoff}')::real) stored,
  has_after boolean not null generated always as (definition @? '$.after[*]') stored,
  targets text[] generated always as (text_list(definition #> '{forEach,targets}')) stored,
  spacing interval generated always as (duration(definition #>> '{forEach,spacing}')) stored,
  names_secret boolean not null generated always as (definition @? '$.job.**.secret') stored,
  sends_mail boolean not null generated always as (definition @? '$.job.**.email.to') stored,
  member_tasks text[] not null generated always as (text_list(
    jsonb_path_query_array(definition, '$.job.composite[*].task')
    || jsonb_path_query_array(definition, '$.job.retry[*].task'))) stored,
  -- The holiday sets that can move its times; '' is the default set.
  holiday_sets text[] not null generated always as (case
    when definition @? '$.schedule.holidays' then text_list(definition #> '{schedule,holidays}')
    when definition @? '$.schedule ? (@.onHoliday != "run" || exists(@.monthly.businessDay))' then '{""}'::text[]
    else '{}'::text[] end) stored,
  unique (task_id, number),
  check (char_length(name) between 1 and 200 and char_length(group_name) <= 200),
  check (jsonb_typeof(definition -> 'job') = 'object' and octet_length(definition::text) <= 16000000),
  check (max_attempts between 1 and 100 and attempt_backoff between 1 and 10),
  check (cardinality(targets) between 1 and 1000),
  check (greatest(missed_after, start_within, attempt_delay, spacing) <= interval '876000 hours')
);
create index on revisions (name);

create table tasks (
  id bigint generated by default as identity primary key,
  name text collate "C" not null unique deferrable,
  group_name text collate "C" not null,
  revision_id bigint not null,
  revision integer not null,
  -- Gives a run on request its business date: the schedule's zone, else that of the machine that saved it.
  timezone text not null,
  has_future boolean not null,
  suspended_at timestamptz,
  suspended_by text,
  suspended_reason text,
  -- False for a task that arrived suspended, which nobody is missing.
  suspended_while_active boolean not null default false,
  -- Why the definition cannot be used.
  error text,
  status text not null generated always as (case
    when error is not null then 'error' when suspended_at is not null then 'suspended'
    when has_future then 'active' else 'inactive' end) stored
);
create index on tasks (group_name, name);
create index on tasks (status, group_name, name) where status <> 'active';

-- `after` and `{ task: NAME }` members, resolved.
create table task_links (
  task_id bigint not null references tasks on delete cascade,
  kind text not null check (kind in ('after', 'member')),
  needs_id bigint not null references tasks deferrable initially deferred,
  primary key (task_id, kind, needs_id)
);
create index on task_links (needs_id);

-- Counts by group and status, as differences that a heartbeat folds together.
create table task_counts (group_name text collate "C" not null, status text not null, count bigint not null,
  folded boolean not null default false);
create index on task_counts (folded) where not folded;

-- A task's cursor through its schedule. Times are computed in TypeScript; SQL only says when to look.
create table plans (
  id bigint generated always as identity primary key,
  task_id bigint not null,
  revision_id bigint not null,
  -- A Doer advances a plan only from the version that it read.
  version bigint not null default 1,
  opened_at timestamptz not null,
  -- Every planned time up to here has a run or a record.
  through timestamptz not null,
  -- Nominal times, in epoch milliseconds, that ran early for a holiday since removed.
  spent jsonb not null default '[]',
  calendar_version bigint not null,
  -- The first planned time after `through`, and when a Doer should stage it.
  next_at timestamptz,
  plan_at timestamptz,
  -- Those two are not to be trusted until a Doer has looked.
  stale boolean not null,
  -- Set when the schedule was changed, suspended or deleted with times still to account for.
  closed_at timestamptz
) with (autovacuum_vacuum_scale_factor = 0.02);
create unique index on plans (task_id) where closed_at is null;
create index on plans (plan_at) where not stale;
create index on plans (next_at nulls first) where stale;
create index on plans (next_at, task_id) where closed_at is null;

-- One row for each Doer process. Its lease is `last_seen`.
create table doers (
  -- The Doer picks it at random, so that a restored database never mistakes one Doer for another.
  id bigint primary key,
  name text not null,
  host text not null,
  os text not null,
  version text not null,
  pid integer not null,
  login text not null default session_user,
  labels text[] not null,
  -- What `runOn` may name, in lower case: its name, host, OS and labels.
  tags text[] not null,
  slots integer not null,
  -- The public halves of the keys on its disk.
  keys text[] not null default '{}',
  has_key boolean not null default false,
  -- Set for a Doer that exists to carry out one request, and takes nothing else.
  only_request bigint,
  status text not null default 'alive' check (status in ('alive', 'draining', 'stopped', 'lost')),
  stop_request text check (stop_request in ('drain', 'force')),
  started_at timestamptz not null default clock_timestamp(),
  last_seen timestamptz not null default clock_timestamp(),
  -- Since when it has been in touch without a break.
  steady_since timestamptz not null default clock_timestamp(),
  -- How far its own clock is ahead of the database's.
  skew_ms double precision not null default 0
) with (fillfactor = 50);

create table maintenance_windows (
  id bigint generated always as identity primary key,
  -- Null: every group.
  group_name text,
  starts_at timestamptz not null,
  ends_at timestamptz not null check (ends_at >= starts_at),
  reason text not null,
  created_by text not null default actor()
);
create index on maintenance_windows (ends_at);

create sequence run_ids cache 1;

create sequence request_ids;

-- Runs that have not ended. History is kept apart, so that its size never slows a claim.
create table live_runs (
  id bigint primary key default nextval('run_ids'),
  task_id bigint not null,
  revision_id bigint not null,
  group_name text not null,
  trigger text not null check (trigger in ('schedule', 'request', 'rerun', 'dependency')),
  -- 0 for a planned run. The runs of one fan-out share it.
  request_id bigint not null,
  nominal_at timestamptz not null,
  planned_at timestamptz not null,
  -- The task's next planned time after this one.
  following_at timestamptz,
  business_date date not null,
  target text not null,
  requested_by text,
  rerun_of bigint,
  from_member integer,
  -- staged: no Doer has taken note of it yet. waiting: one has, and the overlap policy was applied.
  state text not null default 'staged' check (state in ('staged', 'waiting', 'started')),
  -- A waiting run with no hold starts once `due_at` has come, its lock is free and a Doer has a slot.
  hold text check (hold in ('earlier', 'dependency')),
  hold_reason text,
  due_at timestamptz not null,
  expires_at timestamptz,
  -- A time that passed with no Doer, under `missed: run-all`.
  catching_up boolean not null default false,
  run_on text,
  needs_key boolean not null,
  lock_name text,
  batch_id bigint,
  batch_position integer,
  doer_id bigint,
  attempt integer not null default 1,
  earlier_attempts jsonb,
  started_at timestamptz,
  attempt_started_at timestamptz,
  overdue boolean not null default false,
  was_overdue boolean not null default false,
  killed_by text,
  report jsonb,
  unique (task_id, nominal_at, target, request_id)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
create index on live_runs (batch_id, batch_position) where batch_id is not null;
create index on live_runs (planned_at, id) where state = 'staged' and batch_id is null;
create index on live_runs (due_at, id) where state = 'waiting' and hold is null;
create index on live_runs (hold) where hold is not null;
create index on live_runs (expires_at) where expires_at is not null;
create index on live_runs (doer_id) where state = 'started';

-- Staged runs that share an instant and have nothing to wait for. Doers read them ahead, so that
-- starting any number of them takes one update of this row.
create table batches (
  id bigint generated by default as identity primary key,
  due_at timestamptz not null,
  run_on text,
  needs_key boolean not null,
  size integer not null,
  -- The runs at positions below this have been claimed.
  taken integer not null default 0
) with (fillfactor = 50, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = false);
create index on batches (due_at);

-- Who claimed which positions, until that has been copied to the runs.
create table batch_claims (
  batch_id bigint not null,
  first_position integer not null,
  end_position integer not null,
  doer_id bigint not null,
  primary key (batch_id, first_position)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = false);

-- Runs that left a batch after Doers may have read it.
create table batch_withdrawals (
  batch_id bigint not null references batches on delete cascade,
  position integer not null,
  primary key (batch_id, position)
);

create table held_locks (name text primary key, run_id bigint not null unique);

-- History.
create table runs (
  id bigint primary key,
  task_id bigint not null,
  revision_id bigint not null,
  group_name text collate "C" not null,
  trigger text not null,
  request_id bigint not null,
  nominal_at timestamptz not null,
  planned_at timestamptz not null,
  business_date date not null,
  target text collate "C" not null,
  status text not null check (status in ('done', 'error', 'killed', 'lost', 'missed', 'skipped', 'expired')),
  -- What lies behind the status. skipped: overlap, maintenance, suspended, deleted or copied.
  -- killed: person, overlap, time-limit or shutdown. lost: silence, person or copied. done: idle or marked.
  cause text,
  message text,
  -- Windows' codes go up to 2^32.
  exit_code bigint,
  started_at timestamptz,
  ended_at timestamptz not null,
  doer_id bigint,
  doer text collate "C",
  attempt integer not null default 1,
  earlier_attempts jsonb,
  was_overdue boolean not null default false,
  requested_by text,
  rerun_of bigint,
  report jsonb,
  maintenance_id bigint,
  -- A missed, skipped or idle record stands for `count` planned times; these three name the last.
  count bigint not null default 1,
  last_planned_at timestamptz,
  last_nominal_at timestamptz,
  last_business_date date,
  unique (task_id, nominal_at, target, request_id)
);
create index on runs (planned_at, id);
create index on runs (task_id, planned_at, id);
create index on runs (group_name, planned_at, id);
create index on runs (doer, planned_at, id) where doer is not null;
create index on runs (status, planned_at, id) where status <> 'done';
create index runs_in_trouble_by_group on runs (group_name, status, planned_at, id) where status <> 'done';
create index on runs (maintenance_id) where maintenance_id is not null;
create index on runs (rerun_of) where rerun_of is not null;

create table run_output (
  run_id bigint not null,
  attempt integer not null,
  -- In bytes. A jump between pieces is output that was left out.
  start_offset bigint not null,
  text text not null,
  stored_at timestamptz not null default now(),
  primary key (run_id, attempt, start_offset)
);

create table run_items (item text collate "C" not null, run_id bigint not null, primary key (item, run_id));
create index on run_items (run_id);

-- Ended runs by the hour in which they were planned, as differences that a heartbeat folds together.
create table run_counts (
  hour timestamptz not null,
  group_name text not null,
  doer text not null,
  status text not null,
  count bigint not null,
  folded boolean not null default false
);
create unique index on run_counts (hour, group_name, doer, status) where folded;
create index on run_counts (hour) where not folded;
create index run_counts_by_group on run_counts (group_name, hour) where folded;

-- The folded counts of all groups but the system's together, so that a firm's chart does not read a row for each group.
create table run_totals (hour timestamptz not null, status text not null, count bigint not null, primary key (hour, status));

-- A task without a schedule starts when each task in its `after` has left a mark for one business date.
create table dependency_marks (
  task_id bigint not null,
  business_date date not null,
  needs_id bigint not null,
  fresh boolean not null default true
);
create index on dependency_marks (task_id, business_date);
create index on dependency_marks (task_id) where fresh;

create table holiday_sets (
  -- '' is the default set.
  name text primary key,
  definition jsonb not null,
  version integer not null default 1,
  saved_by text not null default actor(),
  saved_at timestamptz not null default clock_timestamp()
);

-- All the sets as they stood after each change. Re-planning compares a plan's version with the newest.
create table calendar_versions (id bigint generated always as identity primary key, sets jsonb not null);
insert into calendar_versions (sets) values ('[]');

create table link_turn ();

create table secrets (
  -- Only as a Doer would spell it, so that two names here never read as one there.
  name text collate "C" primary key check (
    char_length(name) between 1 and 200 and name is nfc normalized and name !~ '[\u0001-\u001f]'
    and name = btrim(name, U&' \00a0\1680\2000\2001\2002\2003\2004\2005\2006\2007\2008\2009\200a\2028\2029\202f\205f\3000\feff')),
  -- Null: the settings and the tasks of any group may use it.
  group_name text collate "C",
  -- An age file in base64, whose first line is "age-encryption.org/v1".
  sealed text not null check (sealed like 'YWdlLWVuY3J5cHRpb24ub3JnL3Yx%' and octet_length(sealed) <= 200000),
  sealed_to text[] not null,
  set_by text not null default actor(),
  set_at timestamptz not null default clock_timestamp()
);

-- The secrets that each task names, whether or not they are set.
create table secret_uses (
  name text collate "C" not null,
  task_id bigint not null references tasks on delete cascade deferrable initially deferred,
  primary key (name, task_id)
);
create index on secret_uses (task_id);

-- Inserting here is another way to call request_run. Nothing is kept in the table.
create table run_requests (task_name text not null, business_date date, id uuid primary key default gen_random_uuid());

-- Functions named doer_* are a Doer's calls. Each is one statement, so a frozen Doer holds no lock.

-- Doers take turns at everything but claiming from a batch, so each decision sees the ones before it.
create table doer_turn ();

-- The three-letter pieces of a text. An index on them finds any part of a name, and needs no extension.
create function trigrams(text text) returns text[] language plpgsql immutable strict as $$
declare
  pieces text[] := '{}';
begin
  for place in 1..length(text) - 2 loop pieces := pieces || substr(text, place, 3); end loop;
  return pieces;
end $$;

create function search_text(name text, group_name text) returns text language sql immutable
return lower((name || ' ' || group_name) collate "default");
create index on tasks using gin ((trigrams(search_text(name, group_name)) collate "C"));

-- Whatever causes or ends an alarm only inserts an event, in its own commit, so it waits for nobody.
-- A Doer that holds the turn folds events into alarms, and writes the notices that they call for.

-- An alert is an alarm of task 0, in the system group.
create table alarms (
  id bigint generated always as identity primary key,
  task_id bigint not null,
  -- Kinds of one topic continue each other's streak.
  topic text not null,
  -- A fan-out's target, or what an alert is about.
  target text not null,
  kind text not null,
  group_name text not null,
  task text,
  timezone text,
  -- These five describe the latest occurrence.
  run_id bigint,
  planned_at timestamptz,
  business_date date,
  doer text,
  message text,
  count bigint not null,
  raised_at timestamptz not null,
  last_at timestamptz not null,
  told_at timestamptz not null default clock_timestamp(),
  remind_at timestamptz,
  reminded boolean not null default false,
  -- One that keeps coming back stays open until it has been well for as long as a reminder takes.
  flapping boolean not null default false,
  well_since timestamptz,
  acknowledged_at timestamptz,
  acknowledged_by text,
  note text,
  resolved_at timestamptz,
  resolution text
);
create unique index on alarms (task_id, topic, target) where resolved_at is null;
create index on alarms (id) where resolved_at is null;
create index unacknowledged_alarms on alarms (group_name, id) where resolved_at is null and acknowledged_at is null;
create index acknowledged_alarms on alarms (id) where resolved_at is null and acknowledged_at is not null;
create index on alarms (task_id, id);
create index on alarms (group_name, id);
create index on alarms (remind_at) where remind_at is not null;
create index on alarms (well_since) where well_since is not null;

create table alarm_runs (
  run_id bigint not null,
  topic text not null,
  alarm_id bigint not null,
  primary key (run_id, topic)
);
create index on alarm_runs (alarm_id);

create table alarm_events (
  id bigint generated always as identity primary key,
  at timestamptz not null default clock_timestamp(),
  -- raise: it happened. clear: this kind is over. ended: a run ended, with `kind` as its status.
  -- drop: the task is gone. past: it happened at `planned_at`, and is over already.
  action text not null check (action in ('raise', 'clear', 'ended', 'drop', 'past')),
  task_id bigint not null default 0,
  kind text,
  target text not null default '',
  run_id bigint,
  planned_at timestamptz,
  business_date date,
  doer text,
  message text,
  count bigint not null default 1
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = false);
create index on alarm_events (task_id);

-- One mail or webhook call. Until it leaves, it gathers whatever else its recipient is to be told.
create table deliveries (
  id bigint generated always as identity primary key,
  -- Equal for recipients that are the same.
  address text not null,
  recipient jsonb not null,
  -- The group whose secret the recipient may be; null for one named in the settings.
  secret_group text,
  created_at timestamptz not null default clock_timestamp(),
  due_at timestamptz not null,
  -- It holds missed times, of which a Doer that is catching up may find more.
  gathering boolean not null default false,
  -- Someone is waiting to see how it goes, so it is tried once.
  is_test boolean not null default false,
  attempts integer not null default 0,
  claimed_by bigint,
  claimed_until timestamptz,
  failed_step text,
  error text,
  sent_at timestamptz
);
create index on deliveries (address, id) where sent_at is null;
create index on deliveries (address, sent_at) where sent_at is not null;

create table notices (
  id bigint generated always as identity primary key,
  delivery_id bigint not null,
  alarm_id bigint,
  kind text not null check (kind in ('raised', 'reminder', 'recovered', 'summary', 'test')),
  -- The alarm as it stood, or the summary.
  content jsonb not null
);
create index on notices (delivery_id, id);
create index on notices (alarm_id);

-- When to look at a task for something that did not happen. Saving only inserts; a Doer drops rows that no longer apply.
create table deadline_watch (
  id bigint generated always as identity primary key,
  task_id bigint not null,
  -- The time of day and the zone that `due_at` was worked out from.
  rule text not null,
  since timestamptz not null,
  due_at timestamptz not null
);
create index on deadline_watch (due_at);
create index on deadline_watch (task_id);

create table suspension_watch (task_id bigint not null, suspended_at timestamptz not null);
create index on suspension_watch (suspended_at);

create table watch_turn ();

create type log_step as (
  at timestamptz,
  -- A run's status, or what happened to a task.
  event text,
  run_id bigint,
  task_id bigint,
  revision_id bigint,
  group_name text,
  task_status text,
  host text,
  message text,
  -- For a run so short that its start was not written by itself. It is read as one more entry.
  started_at timestamptz
);

-- The steps that one statement wrote about one group. A row for each step would slow a busy Doer.
create table log_pages (
  id bigint generated always as identity primary key,
  at timestamptz not null default clock_timestamp(),
  group_name text not null,
  task_ids bigint[] not null,
  earliest timestamptz not null,
  -- Something here did not go well.
  troubled boolean not null,
  steps log_step[] not null
);
alter table log_pages alter steps set storage external;
create index on log_pages (group_name, id);
create index on log_pages (id) where troubled;
create index log_trouble_by_group on log_pages (group_name, id) where troubled;
create index on log_pages using gin (task_ids) with (gin_pending_list_limit = 256);

-- What each log agent has yet to be given.
create table log_queue (
  id bigint generated always as identity,
  agent text not null,
  at timestamptz not null default clock_timestamp(),
  steps log_step[] not null,
  claimed_until timestamptz,
  primary key (agent, id)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = false);

alter table revisions add constraint system_jobs_stay_in_their_group
  check (group_name = system_group() or not (
    definition -> 'job' ? 'system' or definition @? '$.job.composite[*].system' or definition @? '$.job.retry[*].system'));

with made as (
  insert into revisions (task_id, number, saved_by, definition)
  select nextval('tasks_id_seq'), 1, 'Belfry', jsonb_build_object('name', name, 'group', system_group(), 'description', description,
    'schedule', schedule || '{"timezone": "UTC"}', 'job', jsonb_build_object('system', work), 'missed', 'run-latest')
  from (values
    ('belfry-retention', 'retention', 'Deletes history that is older than the retention settings allow.',
      '{"daily": {"at": "03:30"}}'::jsonb),
    ('belfry-backlog-check', 'backlog', 'Alerts on a growing backlog, on tasks that no live Doer may run, and on holiday sets that are running out.',
      jsonb_build_object('every', '5m', 'start', to_char(now() at time zone 'UTC' + interval '5 minutes', 'YYYY-MM-DD HH24:MI:SS'))),
    ('belfry-daily-summary', 'summary', 'Sends a summary of the last 24 hours.',
      '{"daily": {"at": "07:00"}}')
  ) system_tasks (name, work, description, schedule)
  returning *
), created as (
  insert into tasks (id, name, group_name, revision_id, revision, timezone, has_future)
  select task_id, name, group_name, id, 1, 'UTC', true from made
)
insert into plans (task_id, revision_id, opened_at, through, calendar_version, stale)
select task_id, id, clock(), clock(), (select max(id) from calendar_versions), true from made;

-- The backlog at the last check.
create table backlog_size (only_row boolean primary key default true check (only_row), runs bigint not null);
insert into backlog_size values (true, 0);

insert into task_counts select group_name, status, count(*) from tasks group by 1, 2;
