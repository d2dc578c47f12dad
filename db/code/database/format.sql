create function format() returns integer language sql stable security definer
return (select format from installation);
