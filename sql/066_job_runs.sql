-- Slurm gives an id out again once its numbers wrap or restart, so runs with one id may be of different jobs.

alter table live_jobs add restarts integer not null default 0;

-- Whether the run that follows this one under its id is of the same job. After a failure or a preemption Slurm may or
-- may not requeue a job, and if it does, it renews the submit time as soon as the nodes are clear.
create function run_continues(state text, user_name text, ended_at timestamptz, next_user text, next_submitted_at timestamptz)
returns boolean language sql stable as $$
    select coalesce(user_name = next_user and (state in ('REQUEUED', 'RESIZING')
        or state in ('NODE_FAIL', 'BOOT_FAIL', 'PREEMPTED') and next_submitted_at <= ended_at + interval '10 minutes'), false)
$$;

-- Accounting may first report a run under its bare number, and then under its name. Both were kept.
delete from finished_jobs bare using finished_jobs named
where named.id like '%+%' and named.started_at is null
    and (bare.cluster_id, bare.id, bare.submitted_at) = (named.cluster_id, named.raw_id::text, named.submitted_at);

-- Each run of each GPU job, month by month. One that is under way counts up to the last time that Slurm said so.
-- What was measured of a run is spread evenly over it.
drop function gpu_runs;
create function gpu_runs(project bigint, since timestamptz, till timestamptz)
returns table (cluster_id bigint, month text, job_id text, name text, user_name text, account text, gpus integer,
    state text, submitted_at timestamptz, started_at timestamptz, ended_at timestamptz,
    allocated numeric, measured numeric, busy numeric)
language sql stable as $$
    with runs as (
        select j.cluster_id, j.id, j.name, j.user_name, j.account, j.gpus, j.state, j.submitted_at, j.started_at, j.ended_at
        from clusters c join finished_jobs j on j.cluster_id = c.id
        where c.project_id = project and j.ended_at > since and j.gpus > 0 and j.started_at < j.ended_at
        union all
        select j.cluster_id, j.id, j.name, j.user_name, j.account, j.gpus, j.state, j.submitted_at, j.started_at,
            coalesce(j.ended_at, s.taken_at)
        from clusters c join live_jobs j on j.cluster_id = c.id
        join snapshots s on s.cluster_id = c.id and s.source = 'controller'
        where c.project_id = project and j.state <> 'PENDING' and j.gpus > 0
            and j.started_at < coalesce(j.ended_at, s.taken_at) and not exists (
                select from finished_jobs f where (f.cluster_id, f.id, f.started_at) = (j.cluster_id, j.id, j.started_at)))
    select r.cluster_id, slice.month, r.id, r.name, r.user_name, r.account, r.gpus, r.state, r.submitted_at, r.started_at,
        r.ended_at, r.gpus * slice.seconds, least(use.measured * share, r.gpus * slice.seconds),
        least(use.busy * share, r.gpus * slice.seconds)
    from runs r, month_slices(r.started_at, r.ended_at, since, till) slice,
        lateral (select slice.seconds / extract(epoch from r.ended_at - r.started_at)) _ (share),
        lateral (
            select coalesce(sum(watched_gpu_seconds), 0)::numeric as measured, coalesce(sum(busy_gpu_seconds), 0)::numeric as busy
            from job_gpu_use u where (u.cluster_id, u.job_id, u.started_at) = (r.cluster_id, r.id, r.started_at)) use
$$;

-- What root may have set by hand.
alter table slurm_nodes add features text[] not null default '{}';
alter table slurm_limits add partition text not null default ''; -- of an association that is for one partition alone
