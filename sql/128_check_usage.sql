-- Each run of each GPU job, month by month. One that is under way counts up to the last time that Slurm said so.
-- What was measured of a run is spread evenly over it. Drover's test job is root's, also where it ran as a member.
-- Active checks are nobody's.
create or replace function gpu_runs(project bigint, since timestamptz, till timestamptz)
returns table (cluster_id bigint, month text, job_id text, name text, user_name text, account text, gpus integer,
    state text, submitted_at timestamptz, started_at timestamptz, ended_at timestamptz,
    allocated numeric, measured numeric, busy numeric)
language sql stable as $$
    with runs as (
        select j.cluster_id, j.id, j.name, j.user_name, j.account, j.gpus, j.state, j.submitted_at, j.started_at, j.ended_at,
            j.partition = 'drover-test' as is_test
        from clusters c join finished_jobs j on j.cluster_id = c.id
        where c.project_id = project and j.ended_at > since and j.gpus > 0 and j.started_at < j.ended_at
            and j.partition is distinct from 'drover-check'
        union all
        select j.cluster_id, j.id, j.name, j.user_name, j.account, j.gpus, j.state, coalesce(j.resized_at, j.submitted_at),
            run.began, coalesce(j.ended_at, s.taken_at), j.partition = 'drover-test'
        from clusters c join live_jobs j on j.cluster_id = c.id
        join snapshots s on s.cluster_id = c.id and s.source = 'controller',
        lateral (select coalesce(j.resized_at, j.started_at)) run (began)
        where c.project_id = project and j.state <> 'PENDING' and j.gpus > 0 and j.partition is distinct from 'drover-check'
            and run.began < coalesce(j.ended_at, s.taken_at) and not exists (
                select from finished_jobs f where (f.cluster_id, f.id, f.started_at) = (j.cluster_id, j.id, run.began)
                    and (f.state <> 'RESIZING' or f.ended_at > run.began)))
    select r.cluster_id, slice.month, r.id, r.name, case when is_test then 'root' else r.user_name end,
        case when is_test then 'root' else r.account end, r.gpus, r.state, r.submitted_at, r.started_at,
        r.ended_at, r.gpus * slice.seconds, least(use.measured * share, r.gpus * slice.seconds),
        least(use.busy * share, r.gpus * slice.seconds)
    from runs r, month_slices(r.started_at, r.ended_at, since, till) slice,
        lateral (select slice.seconds / extract(epoch from r.ended_at - r.started_at)) _ (share),
        lateral (
            select coalesce(sum(watched_gpu_seconds), 0)::numeric as measured, coalesce(sum(busy_gpu_seconds), 0)::numeric as busy
            from job_gpu_use u where (u.cluster_id, u.job_id, u.started_at) = (r.cluster_id, r.id, r.started_at)) use
$$;
