create function alarm_setting(key text, usual interval) returns interval language sql stable
return coalesce((select duration(value #>> array['alarms', key]) from settings), usual);

create function remind_every() returns interval language sql stable
return alarm_setting('remindEvery', interval '1 hour');

create function longest_quiet_suspension() returns interval language sql stable
return alarm_setting('suspendedFor', interval '24 hours');

create function longest_quiet_wait() returns interval language sql stable
return alarm_setting('waitingFor', interval '12 hours');

create function longest_quiet_wait_for_doer() returns interval language sql stable
return alarm_setting('waitingForDoer', interval '5 minutes');

create function longest_quiet_wait_for_run() returns interval language sql stable
return alarm_setting('waitingForRun', interval '1 hour');
