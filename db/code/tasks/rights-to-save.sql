-- Whether a job runs code, or touches files, on a Doer. A kind that is not known to be harmless does,
-- and so does a member that borrows another task's job. An attachment without `text` is a file.
create function runs_code(job jsonb) returns boolean language sql immutable
return exists (
  select from jsonb_path_query(coalesce(job -> 'composite', job -> 'retry', job), 'lax $[*]') member
  where member - '{wait,http,soap,sql,email}'::text[] <> '{}' or member @? '$.http.bodyModule'
    or member @? '$.email.attachments[*] ? (!exists(@.text) || exists(@.path))'
);

-- The parts of a task that decide what its job does, with which values, where, and who reads its output.
create function conduct_of(definition jsonb) returns jsonb language sql immutable
return jsonb_build_array(definition -> 'job', definition -> 'runOn', definition -> 'forEach', definition -> 'group');

-- Checks the rights that saving needs beyond `edit` in the task's old group.
create function require_rights_to_save(saves task_save[]) returns void language plpgsql as $$
begin
  perform require(needed, group_name) from (
    select distinct needed, coalesce(s.definition ->> 'group', '') as group_name
    from unnest(saves) s, unnest(array['edit', case
      when runs_code(s.definition -> 'job') and conduct_of(s.definition) <> conduct_of(s.old_definition) then 'edit-code' end]) needed
    where needed is not null order by 1
  ) rights;
end $$;

-- Checks and records the secrets that tasks name, once the tasks and their links are stored. A secret that
-- someone else put in a task may stay there, as long as the job that gets it does not change.
create function link_secrets(saves task_save[]) returns void language plpgsql as $$
begin
  delete from secret_uses where task_id = any (array(select id from unnest(saves) where not is_new));
  saves := array(select s from unnest(saves) s where definition @? 'strict $.**.secret' or definition @? '$.job.*.task');
  if cardinality(saves) = 0 then return; end if;
  lock table secrets in share mode;
  insert into secret_uses select name, s.id from unnest(saves) s, secrets_in(s.definition) name;

  perform require_secret(name, group_name, task) from (
    select used.name, coalesce(s.definition ->> 'group', '') as group_name, min(s.definition ->> 'name') as task
    from unnest(saves) s cross join lateral (
      select secrets_in(s.definition -> 'job')
      union select secrets_in(r.definition -> 'job')
      from task_links l join tasks t on t.id = l.needs_id join revisions r on r.id = t.revision_id
      where l.task_id = s.id and l.kind = 'member'
    ) used (name)
    where conduct_of(s.definition) <> conduct_of(s.old_definition) group by 1, 2
    union all
    select used.name, coalesce(s.definition ->> 'group', ''), min(s.definition ->> 'name')
    from unnest(saves) s cross join lateral (
      select secrets_in(s.definition - 'job')
      except select secrets_in(s.old_definition - 'job') where s.definition -> 'group' is not distinct from s.old_definition -> 'group'
    ) used (name) group by 1, 2
  ) uses;
end $$;
