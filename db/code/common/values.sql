create function to_ms(instant timestamptz) returns double precision language sql immutable
return round(date_part('epoch', instant - timestamptz 'epoch') * 1000000) / 1000;

create function from_ms(ms double precision) returns timestamptz language sql immutable
return to_timestamp(ms / 1000);

create function utc_text(instant timestamptz) returns text language sql stable
return to_char(instant at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

-- Whatever the session's DateStyle.
create function date_text(day date) returns text language sql stable
return to_char(day, 'YYYY-MM-DD');
