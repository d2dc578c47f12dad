-- The server is never asked about a zone, since it may not know one that Node does.

-- What a zone's clocks read at an instant. Beyond the stored changes, the nearest offset holds.
create function local_time(instant timestamptz, zone text) returns timestamp language plpgsql stable as $$
begin
  return (instant at time zone 'UTC') + coalesce(
    (select offsets[width_bucket(instant, changes) + 1] from belfry.zones where name = zone), '0');
end $$;

-- Stores the zones of tasks that are being saved. `present_offsets` has milliseconds by name.
create function store_new_zones(items jsonb, present_offsets jsonb) returns void language plpgsql as $$
begin
  insert into zones (name, offsets)
  select named.zone, array[coalesce((present_offsets ->> named.zone)::integer, 0) * interval '1 ms']
  from (
    select distinct unnest(array[item ->> 'timezone', item #>> '{definition,schedule,timezone}'])
    from jsonb_array_elements(items) item
  ) named (zone)
  where named.zone is not null and not exists (select from zones where name = named.zone)
  -- Two savers take the names in one order, so they cannot deadlock.
  order by named.zone
  on conflict do nothing;
end $$;

-- Daily, so that new zone data in Node arrives, and whenever the clock was set back.
create function zones_to_refresh(now timestamptz) returns text[] language plpgsql stable as $$
begin
  return array(
    select name from zones
    where refreshed_at is null
      or refreshed_at not between now - interval '24 hours' and now + interval '24 hours'
    limit 20);
end $$;

-- Each item is { name, changes, offsets }, in milliseconds. With a name alone, the zone keeps what it has.
create function doer_refresh_zones(items jsonb) returns integer language plpgsql security definer as $$
declare
  refreshed integer;
begin
  perform require('doer');
  update zones z set
    refreshed_at = clock(),
    changes = case when i.offsets is null then z.changes
      else array(select from_ms(ms) from unnest(i.changes) ms) end,
    offsets = case when i.offsets is null then z.offsets
      else array(select ms * interval '1 ms' from unnest(i.offsets) ms) end
  from jsonb_to_recordset(items) i (name text, changes double precision[], offsets double precision[])
  where z.name = i.name and (select true from zones where name = i.name for update skip locked);
  get diagnostics refreshed = row_count;
  return refreshed;
end $$;
