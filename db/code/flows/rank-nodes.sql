-- For each node of a graph, the length of the longest path that leads to it. Null in or beneath a circle.
-- This is Kahn's algorithm: a recursive query would visit a node once for each length of path to it.
create function rank_nodes(sources bigint[], targets bigint[]) returns table (node bigint, depth integer)
language plpgsql immutable as $$
declare
  -- Nodes are numbered from 1.
  -- Those that follow node n are `successors[edges_end[n - 1] + 1 : edges_end[n]]`.
  nodes bigint[];
  successors integer[];
  edges_end integer[];
  unranked_above integer[];
  depths integer[];
  ready integer[];
  ranked integer := 0;
  above integer;
  beneath integer;
begin
  with ends as (
    select e.node, e.edge, side.is_source, dense_rank() over (order by e.node)::integer as number
    from (values (sources, true), (targets, false)) side (list, is_source),
      unnest(side.list) with ordinality e (node, edge)
  ), edges as (
    select max(number) filter (where is_source) as source, max(number) filter (where not is_source) as target
    from ends group by edge
  ), numbered as (
    select ends.node, number, count(*) filter (where not is_source) as edges_in,
      sum(count(*) filter (where is_source)) over (order by number) as edges_so_far
    from ends group by 1, 2
  )
  select
    array_agg(numbered.node order by number),
    array(select target from edges order by source),
    array_agg(edges_so_far order by number),
    array_agg(edges_in order by number),
    array_agg(0),
    array_agg(number) filter (where edges_in = 0)
  into nodes, successors, edges_end, unranked_above, depths, ready from numbered;

  while ranked < cardinality(ready) loop
    ranked := ranked + 1;
    above := ready[ranked];
    for edge in coalesce(edges_end[above - 1], 0) + 1..edges_end[above] loop
      beneath := successors[edge];
      depths[beneath] := greatest(depths[beneath], depths[above] + 1);
      unranked_above[beneath] := unranked_above[beneath] - 1;
      if unranked_above[beneath] = 0 then ready[cardinality(ready) + 1] := beneath; end if;
    end loop;
  end loop;
  return query
  select n.node, case when n.unranked = 0 then n.depth end
  from unnest(nodes, depths, unranked_above) n (node, depth, unranked);
end $$;
