import type { Database } from '../../src-main/store/database.ts';

// An object that was never granted has no list, and one that was granted and revoked has the default one.
const grants = (list, kind, owner) =>
  `array(select item::text from unnest(coalesce(${list}, acldefault('${kind}', ${owner}))) item order by 1)`;

const PARTS = {
  schema: `select nspname, ${grants('nspacl', 'n', 'nspowner')}, obj_description(oid, 'pg_namespace')
    from pg_namespace where nspname = 'belfry'`,
  relation: `select relname, relkind, relpersistence, relreplident, reloptions, ${grants('relacl', 'r', 'relowner')},
      case relkind when 'v' then pg_get_viewdef(oid) when 'i' then pg_get_indexdef(oid) end
    from pg_class where relnamespace = 'belfry'::regnamespace`,
  column: `select relname || '.' || attname, row_number() over (partition by attrelid order by attnum),
      format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated, attstorage,
      attcollation::regcollation, pg_get_expr(adbin, adrelid)
    from pg_class c join pg_attribute on attrelid = c.oid
    left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
    where relnamespace = 'belfry'::regnamespace and relkind in ('r', 'v', 'c') and attnum > 0 and not attisdropped`,
  constraint: `select conrelid::regclass || '.' || conname, pg_get_constraintdef(oid)
    from pg_constraint where connamespace = 'belfry'::regnamespace`,
  function: `select oid::regprocedure::text, pg_get_functiondef(oid), ${grants('proacl', 'f', 'proowner')}
    from pg_proc where pronamespace = 'belfry'::regnamespace`,
  trigger: `select relname || '.' || tgname, tgenabled, pg_get_triggerdef(t.oid)
    from pg_trigger t join pg_class c on c.oid = tgrelid
    where relnamespace = 'belfry'::regnamespace and not tgisinternal`,
};

/** The tables, code and grants, by kind and name, with nothing that tells two equal databases apart. */
export async function describeSchema(db: Pick<Database, 'query'>) {
  const described = {};
  for (const [kind, query] of Object.entries(PARTS)) {
    const rows = await db.query(`select name, part::text from (${query}) part (name)`);
    for (const { name, part } of rows) described[`${kind} ${name}`] = part;
  }
  return described;
}
