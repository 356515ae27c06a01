-- Where the GPU-hours went, as of a time. Months are those of UTC.

-- The part of a stretch of time that lies in each month from `since` on.
create function month_slices(starts_at timestamptz, ends_at timestamptz, since timestamptz, till timestamptz)
returns table (month text, seconds numeric) language sql stable rows 1 as $$
    select to_char(first, 'YYYY-MM'),
        extract(epoch from least(ends_at, till, first + interval '1 month') - greatest(starts_at, first))
    from generate_series(date_trunc('month', greatest(starts_at, since)), least(ends_at, till), interval '1 month') first
    where first < least(ends_at, till)
$$;

-- Each run of each GPU job, month by month. One that is under way counts up to the last time that Slurm said so.
-- What was measured of a run is spread evenly over it.
create function gpu_runs(project bigint, since timestamptz, till timestamptz)
returns table (cluster_id bigint, month text, job_id text, name text, user_name text, account text, gpus integer,
    started_at timestamptz, allocated numeric, measured numeric, busy numeric)
language sql stable as $$
    with runs as (
        select j.cluster_id, j.id, j.name, j.user_name, j.account, j.gpus, j.started_at, j.ended_at
        from clusters c join finished_jobs j on j.cluster_id = c.id
        where c.project_id = project and j.ended_at > since and j.gpus > 0 and j.started_at < j.ended_at
        union all
        select j.cluster_id, j.id, j.name, j.user_name, j.account, j.gpus, j.started_at, coalesce(j.ended_at, s.taken_at)
        from clusters c join live_jobs j on j.cluster_id = c.id
        join snapshots s on s.cluster_id = c.id and s.source = 'controller'
        where c.project_id = project and j.state <> 'PENDING' and j.gpus > 0
            and j.started_at < coalesce(j.ended_at, s.taken_at) and not exists (
                select from finished_jobs f where (f.cluster_id, f.id, f.started_at) = (j.cluster_id, j.id, j.started_at)))
    select r.cluster_id, slice.month, r.id, r.name, r.user_name, r.account, r.gpus, r.started_at,
        r.gpus * slice.seconds, least(use.measured * share, r.gpus * slice.seconds),
        least(use.busy * share, r.gpus * slice.seconds)
    from runs r, month_slices(r.started_at, r.ended_at, since, till) slice,
        lateral (select slice.seconds / extract(epoch from r.ended_at - r.started_at)) _ (share),
        lateral (
            select coalesce(sum(watched_gpu_seconds), 0)::numeric as measured, coalesce(sum(busy_gpu_seconds), 0)::numeric as busy
            from job_gpu_use u where (u.cluster_id, u.job_id, u.started_at) = (r.cluster_id, r.id, r.started_at)) use
$$;

-- The GPU-seconds that each cluster had to give, and what it cost. A term is spread over its months.
create function gpu_supply(project bigint, since timestamptz, till timestamptz)
returns table (cluster_id bigint, month text, available numeric, cost numeric) language sql stable as $$
    select cluster_id, month, sum(available), sum(cost) from (
        select m.cluster_id, slice.month, m.nodes * p.gpus * slice.seconds, null::numeric
        from meters m join plans p on p.id = m.plan_id,
            month_slices(m.starts_at, coalesce(m.ends_at, till), since, till) slice
        where m.project_id = project and m.cluster_id is not null and m.confirmed
        union all
        select m.cluster_id, slice.month, 0, -l.amount * slice.seconds / extract(epoch from l.ends_at - l.starts_at)
        from ledger_at(project, till) l join meters m on m.id = l.meter_id,
            month_slices(l.starts_at, l.ends_at, since, till) slice
        where m.cluster_id is not null and l.ends_at > l.starts_at
    ) parts (cluster_id, month, available, cost) group by 1, 2
$$;
