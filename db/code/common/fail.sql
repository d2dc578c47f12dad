-- Raises an error for the user to read. `detail` says where in the input the cause lies.
-- `remedy` names one in model/remedies.ts, which each interface puts in its own words.
create function fail(kind text, message text, detail jsonb default null, remedy text default null)
returns void language plpgsql as $$
declare
  code text := case kind
    when 'input' then 'BF400' when 'forbidden' then 'BF403' when 'not-found' then 'BF404'
    when 'conflict' then 'BF409' when 'refused' then 'BF422' end;
begin
  if remedy is not null then
    detail := coalesce(detail, '{}') || jsonb_build_object('remedy', remedy);
  end if;
  if detail is null then raise exception using message = message, errcode = code; end if;
  raise exception using message = message, errcode = code, detail = detail::text;
end $$;
