-- Output after a position, up to about `most_bytes`.
create function read_output(run bigint, after_attempt integer, from_offset bigint, most_bytes integer)
returns table (attempt integer, start_offset bigint, text text) language plpgsql security definer as $$
begin
  perform act_on_run(run, 'view-output', null);
  for attempt, start_offset, text in
    select o.attempt, o.start_offset, o.text from run_output o
    where o.run_id = run and (o.attempt, o.start_offset) >= (after_attempt, from_offset)
    order by o.attempt, o.start_offset
  loop
    return next;
    most_bytes := most_bytes - octet_length(text);
    exit when most_bytes <= 0;
  end loop;
end $$;
