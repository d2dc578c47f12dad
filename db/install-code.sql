-- Makes the schema's functions, views, triggers and types those of db/code, whose definitions take the place of
-- the marker below. Each object's comment is the hash of its definition, so only what changed is touched, and
-- that in place: callers go on working, and a mended function locks no table.
set local search_path = belfry, pg_temp;
set local jit = off;

create view installed_code as
select found.*, exists (
  select from pg_depend d left join pg_class dependent on d.classid = 'pg_class'::regclass and dependent.oid = d.objid
  where d.refclassid in ('pg_proc'::regclass, 'pg_type'::regclass) and d.refobjid = any (found.ids)
    and (d.classid in ('pg_attrdef'::regclass, 'pg_constraint'::regclass) or dependent.relkind in ('r', 'i'))
) as carries_tables
from (
  select 'function' as kind, proname as name, oid::regprocedure::text as reference, array[oid] as ids,
    obj_description(oid, 'pg_proc') as hash
  from pg_proc where pronamespace = 'belfry'::regnamespace
  union all
  select 'view', relname, oid::regclass::text, array[oid, reltype], obj_description(oid, 'pg_class')
  from pg_class where relnamespace = 'belfry'::regnamespace and relkind = 'v' and relname <> 'installed_code'
  union all
  select 'type', t.typname, t.oid::regtype::text, array[t.oid, t.typarray], obj_description(t.oid, 'pg_type')
  from pg_type t join pg_class c on c.oid = t.typrelid where t.typnamespace = 'belfry'::regnamespace and c.relkind = 'c'
  union all
  select 'trigger', t.tgname, format('%I on %s', t.tgname, t.tgrelid::regclass), array[t.oid], obj_description(t.oid, 'pg_trigger')
  from pg_trigger t join pg_class c on c.oid = t.tgrelid where c.relnamespace = 'belfry'::regnamespace and not t.tgisinternal
) found;

do $install$
declare
  definitions constant jsonb := (
    select coalesce(jsonb_agg(to_jsonb(d)), '[]')
    from (values (null, null, null, null, null) /* definitions */) d (kind, name, place, hash, text) where kind is not null);
  wanted record;
  old record;
  others_objects jsonb;
  made integer;
  faults text;
begin
  select jsonb_object_agg(d.objid, pg_describe_object(d.classid, d.objid, 0)) into others_objects
  from pg_depend d
  where d.refobjid in (select unnest(ids) from installed_code) and d.deptype = 'n'
    and (select object_names[1] from pg_identify_object_as_address(d.classid, d.objid, 0)) !~ '^belfry($|\.)';

  -- People build views on the public one, so while the rest is away it stays as an empty shell.
  if definitions = '[]' and to_regclass('run_history') is not null then
    execute (
      select format('create or replace view run_history with (security_barrier) as select %s where false', string_agg(
        format('null::%s as %I', format_type(atttypid, atttypmod), attname), ', ' order by attnum))
      from pg_attribute where attrelid = to_regclass('run_history'));
    comment on view run_history is null;
  end if;
  for old in
    select * from installed_code c where not carries_tables and name <> 'run_history'
      and not exists (select from jsonb_to_recordset(definitions) d (kind text, name text) where (d.kind, d.name) = (c.kind, c.name))
    -- A function is named by its arguments' types, so it goes before they do.
    order by kind <> 'trigger', kind <> 'function'
  loop
    execute format('drop %s if exists %s cascade', old.kind, old.reference);
  end loop;

  -- Files are in no order: a definition that needs a later one fails, and succeeds in the next round.
  loop
    made := 0;
    faults := null;
    for wanted in
      select * from jsonb_to_recordset(definitions) d (kind text, name text, place text, hash text, text text)
      where d.hash not in (select hash from installed_code where hash is not null) order by kind <> 'type'
    loop
      begin
        begin
          execute regexp_replace(wanted.text, '^create (?!type)', 'create or replace ');
        exception when invalid_function_definition or invalid_table_definition or duplicate_object then
          -- Its shape changed. What is built on it goes too, and comes back in the next round.
          for old in select * from installed_code where (kind, name) = (wanted.kind, wanted.name) and not carries_tables loop
            execute format('drop %s %s cascade', old.kind, old.reference);
          end loop;
          execute wanted.text;
        end;
        -- Other arguments, or another table, made a second object of that name, which is the newest.
        for old in
          select kind, reference, row_number() over (order by ids[1] desc) as age from installed_code
          where kind = wanted.kind and name = wanted.name::name
        loop
          execute case when old.age = 1 then format('comment on %s %s is %L', old.kind, old.reference, wanted.hash)
            else format('drop %s %s cascade', old.kind, old.reference) end;
        end loop;
        -- A `select *` from a view was fixed to the columns that it had.
        if wanted.kind = 'view' then
          for old in
            select distinct 'view' as kind, v.oid::regclass::text as reference
            from pg_depend d join pg_rewrite r on r.oid = d.objid join pg_class v on v.oid = r.ev_class
            where d.refclassid = 'pg_class'::regclass and d.refobjid = wanted.name::regclass
              and v.oid <> d.refobjid and v.relnamespace = 'belfry'::regnamespace
          loop
            execute format('comment on %s %s is null', old.kind, old.reference);
          end loop;
        end if;
        made := made + 1;
      exception when syntax_error_or_access_rule_violation then
        faults := concat_ws(E'\n', faults, format('%s: %s', wanted.place, sqlerrm));
      end;
    end loop;
    exit when made = 0;
  end loop;
  if faults is not null then raise exception '%', faults using errcode = 'BF422'; end if;

  for old in select value from jsonb_each_text(others_objects) where not exists (select from pg_depend where objid = key::oid) loop
    raise exception 'The % is built on a part of Belfry that changes. Drop it, migrate, and make it again.', old.value using errcode = 'BF422';
  end loop;
end $install$;

drop view installed_code;
