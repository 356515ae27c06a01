-- The GPU time that incidents cost between two times. docs/user/incidents.md defines it.
--
-- Each second of a GPU counts once. A worker that is out of service counts for its own incident, and a run that two
-- incidents hit counts for the first. A run's GPUs are taken to be spread evenly over its nodes.

create function seconds_within(spans tstzmultirange) returns numeric language sql immutable as $$
    select coalesce(sum(extract(epoch from upper(span) - lower(span))), 0) from unnest(spans) span
$$;

-- Empty where the start is null, or not before the end.
create function span_between(starts_at timestamptz, ends_at timestamptz) returns tstzmultirange language sql immutable as $$
    select case when starts_at < ends_at then tstzmultirange(tstzrange(starts_at, ends_at)) else '{}' end
$$;

create function incident_losses(cluster bigint, since timestamptz, till timestamptz)
returns table (incident_id bigint, gpu_seconds numeric) language sql stable rows 10 as $$
    with overlapping as (
        select i.id, n.name as node, i.gpus, span_between(since, least(resolved_at, till)) as counted,
            span_between(drained_at, till) as drained, began_at
        from incidents i join nodes n on n.id = i.node_id
        where i.cluster_id = cluster and coalesce(resolved_at, till) > since),
    outages as (
        select id, node, gpus, drained * counted - coalesce(range_agg(drained * counted) over earlier, '{}') as span
        from overlapping window earlier as (partition by node order by id rows unbounded preceding exclude current row)),
    runs as (
        select j.*, j.gpus::numeric / greatest(cardinality(j.nodes), 1) as gpus_a_node,
            span_between(j.started_at, coalesce(j.stopped_at, till)) * i.counted as ran,
            span_between(case when j.is_hit then i.began_at end, till) as harmed
        from overlapping i join incident_jobs j on j.incident_id = i.id),
    hits as (
        select runs.*, ran * harmed - coalesce(range_agg(ran * harmed) over earlier, '{}') as first_hit,
            range_agg(ran * harmed) over (partition by job_id, started_at) as any_hit
        from runs
        window earlier as (partition by job_id, started_at order by incident_id rows unbounded preceding exclude current row)),
    spared as (
        select o.id, sum(h.gpus_a_node * seconds_within(o.span * h.ran - h.any_hit)) as used
        from outages o join hits h on h.incident_id = o.id and o.node = any(h.nodes) group by o.id),
    stalled as (
        select incident_id as id, sum(gpus * seconds_within(first_hit) - gpus_a_node * (
            select coalesce(sum(seconds_within(o.span * first_hit)), 0) from outages o
            where o.span && first_hit and o.node = any(nodes))) as wasted
        from hits where not isempty(first_hit) group by incident_id)
    select id, greatest(o.gpus * seconds_within(o.span) - coalesce(used, 0), 0) + greatest(wasted, 0)
    from outages o left join spared using (id) left join stalled using (id)
$$;
