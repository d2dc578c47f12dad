-- Format 2.
set local search_path = belfry, pg_temp;

-- Every default reads the one clock.
alter table revisions alter saved_at set default clock();
alter table doers alter started_at set default clock(), alter last_seen set default clock(), alter steady_since set default clock();
alter table run_output alter stored_at set default clock();
alter table holiday_sets alter saved_at set default clock();
alter table secrets alter set_at set default clock();
alter table alarms alter told_at set default clock();
alter table alarm_events alter at set default clock();
alter table deliveries alter created_at set default clock();
alter table log_pages alter at set default clock();
alter table log_queue alter at set default clock();

-- A table that is published for replication refuses updates and deletes unless it can name its rows.
alter table role_grants replica identity full;
alter table changes replica identity full;
alter table task_counts replica identity full;
alter table run_counts replica identity full;
alter table suspension_watch replica identity full;
alter table link_turn replica identity full;
alter table doer_turn replica identity full;
alter table watch_turn replica identity full;
alter table dependency_marks replica identity full;

-- A Doer of format 1 that is still running takes nothing more, and leaves at its next heartbeat.
update doers set status = 'draining', stop_request = coalesce(stop_request, 'drain') where status = 'alive';
update doers set stop_request = coalesce(stop_request, 'drain') where status = 'lost';

-- What could not be dealt with because of an error of its own. It is left out of its phase until `retry_at`.
create table set_aside (
  phase text not null,
  item_id bigint not null,
  -- 0 for what belongs to no task.
  task_id bigint not null,
  run_id bigint,
  error text not null,
  failures integer not null default 1,
  retry_at timestamptz not null,
  primary key (phase, item_id)
);
create index on set_aside (task_id);

-- Alarms and deadlines.

-- The offsets of the zones that tasks name. TypeScript supplies them, since the server may not know a zone.
create table zones (
  name text primary key,
  -- When clocks change, in order. `offsets` has one more element: the offset before each change, then the last.
  changes timestamptz[] not null default '{}',
  offsets interval[] not null,
  -- Null until a Doer has filled in the changes.
  refreshed_at timestamptz,
  check (cardinality(offsets) = cardinality(changes) + 1)
);

-- The server's idea of the present offset serves until a Doer's first look.
do $$
declare
  zone text;
begin
  for zone in select distinct timezone from tasks loop
    begin
      insert into zones (name, offsets) values (zone, array[timezone(zone, now()) - timezone('UTC', now())]);
    exception when invalid_parameter_value then
      insert into zones (name, offsets) values (zone, '{0}');
    end;
  end loop;
end $$;

-- Null until a Doer has worked the instant out.
alter table deadline_watch alter due_at drop not null;

-- A task may have an open alarm for each business date.
drop index alarms_task_id_topic_target_idx;
create index open_alarms_by_task on alarms (task_id, topic, target) where resolved_at is null;

-- The alarm of a counted record stands for `date_count` dates, from `first_business_date` through `business_date`.
alter table alarms
  add first_business_date date,
  add date_count bigint not null default 1,
  add dates_made_up date[] not null default '{}';
alter table alarm_events add first_business_date date;

update alarms a
set first_business_date = r.business_date, date_count = least(r.count, a.business_date - r.business_date + 1)
from runs r
where r.id = a.run_id and a.topic = 'not-run' and a.resolved_at is null and r.business_date < a.business_date;
update alarm_events e set first_business_date = r.business_date
from runs r
where r.id = e.run_id and e.action = 'raise' and e.count > 1;

-- Flows.
