-- Raises an error for the user to read. `detail` says where in the input the cause lies.
create function fail(kind text, message text, detail jsonb default null) returns void language plpgsql as $$
declare
  code text := case kind
    when 'input' then 'BF400' when 'forbidden' then 'BF403' when 'not-found' then 'BF404'
    when 'conflict' then 'BF409' when 'refused' then 'BF422' end;
begin
  if detail is null then raise exception using message = message, errcode = code; end if;
  raise exception using message = message, errcode = code, detail = detail::text;
end $$;
