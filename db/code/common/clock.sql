-- All SQL reads the time through this function, which a test replaces to set the clock.
-- Only the schema's owner can.
create function belfry_time(server_time timestamptz) returns timestamptz language sql stable as $$
  select server_time
$$;

-- These bodies are text, so that the tables' defaults do not depend on what they call.
create function precise_clock() returns timestamptz language sql volatile as $$
  select belfry.belfry_time(clock_timestamp())
$$;

-- Planned times are whole milliseconds, so that they pass through JavaScript unchanged.
create function clock() returns timestamptz language sql volatile as $$
  select date_trunc('milliseconds', belfry.precise_clock())
$$;

-- When the caller's transaction began. It stands still, so an index can be searched with it.
create function call_time() returns timestamptz language sql stable
return belfry_time(now());

-- The server's own reading, which only the watch for steps of its clock needs.
create function server_clock_ms() returns double precision language sql volatile as $$
  select extract(epoch from clock_timestamp())::double precision * 1000
$$;
