-- What Slurm reports. The unlogged tables are copies of its present state, which the collector reads again after a crash.

create unlogged table snapshots (
    cluster_id bigint not null references clusters,
    source text not null check (source in ('controller', 'accounting')),
    taken_at timestamptz, -- of the last good one
    tried_at timestamptz not null, -- when the last question was put, whatever came of it
    fault text,
    primary key (cluster_id, source)
) with (fillfactor = 50);

create unlogged table slurm_nodes (
    cluster_id bigint not null references clusters,
    name text not null,
    state text not null, -- as Slurm prints it: MIXED+DRAIN
    reason text,
    reason_by text,
    reason_at timestamptz,
    cpus integer not null,
    cpus_used integer not null,
    memory_mib bigint not null,
    memory_used_mib bigint not null,
    gpus integer not null,
    gpus_used integer not null,
    mig_slices integer not null,
    booted_at timestamptz,
    partitions text[] not null,
    primary key (cluster_id, name)
);

create unlogged table slurm_partitions (
    cluster_id bigint not null references clusters,
    name text not null,
    settings text not null, -- its line of `scontrol show partition`
    primary key (cluster_id, name)
);

-- Only the limits that are set, under sacctmgr's names.
create unlogged table slurm_limits (
    cluster_id bigint not null references clusters,
    is_qos boolean not null,
    holder text not null, -- the QOS or the account
    user_name text not null,
    name text not null,
    value text not null
);
create index on slurm_limits (cluster_id);

-- One row for each run of a job that has ended, from accounting. These outlive the cluster.
create table finished_jobs (
    cluster_id bigint not null references clusters,
    id text collate "C" not null, -- 812, 812_4, 812+1, or 812_[5-9] for tasks that never started
    number bigint not null default 0, -- the id's two parts, for sorting
    part bigint not null default 0,
    tasks integer not null default 1,
    raw_id bigint not null default 0, -- what %j stands for
    name text not null,
    user_name text not null,
    uid bigint,
    account text,
    partition text not null,
    qos text,
    state text not null,
    reason text,
    exit_code integer,
    exit_signal integer,
    gpus integer not null,
    cpus integer not null default 0,
    memory_mib bigint not null default 0,
    node_count integer not null default 0,
    node_list text,
    nodes text[] not null default '{}',
    limit_minutes bigint, -- -1 is no limit
    submitted_at timestamptz not null, -- a requeue renews it, so it tells a job's runs apart
    started_at timestamptz,
    ended_at timestamptz,
    comment text,
    work_dir text,
    command text,
    output_pattern text, -- empty for a job that writes to a terminal; null where it is not known
    primary key (cluster_id, id, submitted_at)
);
create index on finished_jobs (cluster_id, ended_at, number, part);
create index on finished_jobs (cluster_id, state, ended_at, number, part);
create index on finished_jobs (cluster_id, user_name, ended_at, number, part);

-- The queue, one row for each array task. A job that has ended stays for as long as the controller remembers it.
create unlogged table live_jobs (
    like finished_jobs including defaults,
    expected_at timestamptz, -- Slurm's estimate of its start
    dependency text,
    gpu_indices jsonb, -- {"worker-1": [0, 1]}
    primary key (cluster_id, id),
    foreign key (cluster_id) references clusters
);
create index on live_jobs (cluster_id, (state = 'PENDING'), number, part) where ended_at is null;
create index on live_jobs (cluster_id, state, number, part) where ended_at is null;
create index on live_jobs (cluster_id, user_name, (state = 'PENDING'), number, part) where ended_at is null;

-- Which job is on which node now. `gpus` is null until Slurm has been asked, and for a job without any.
create view job_placements as
    select j.cluster_id, node, j.id as job_id, j.name, j.user_name, j.started_at,
        case when j.gpu_indices ? node
            then array(select jsonb_array_elements_text(j.gpu_indices -> node)::integer) end as gpus
    from live_jobs j, unnest(j.nodes) node
    where j.ended_at is null and j.state in ('RUNNING', 'SUSPENDED', 'CONFIGURING', 'COMPLETING');

-- Counters, so that no page counts rows. Triggers keep them, once for each statement.
create table finished_job_counts (
    cluster_id bigint not null,
    state text not null,
    user_name text not null,
    partition text not null,
    rows bigint not null,
    tasks bigint not null,
    primary key (cluster_id, state, user_name, partition)
) with (fillfactor = 50);
create unlogged table live_job_counts (like finished_job_counts including all) with (fillfactor = 50);

-- The arguments are the table of counters, and the condition that counted rows meet.
create function count_jobs() returns trigger language plpgsql as $$
declare
    changes text := concat_ws(' union all ',
        case when tg_op <> 'DELETE' then 'select 1 as sign, * from added' end,
        case when tg_op <> 'INSERT' then 'select -1 as sign, * from removed' end);
begin
    execute format(
        'insert into %I as old select cluster_id, state, user_name, partition, sum(sign), sum(sign * tasks)
         from (%s) changes where %s group by 1, 2, 3, 4 having sum(sign) <> 0 or sum(sign * tasks) <> 0
         on conflict (cluster_id, state, user_name, partition)
         do update set rows = old.rows + excluded.rows, tasks = old.tasks + excluded.tasks',
        tg_argv[0], changes, tg_argv[1]);
    return null;
end $$;

create trigger count_added after insert on live_jobs referencing new table as added
    execute function count_jobs('live_job_counts', 'ended_at is null');
create trigger count_changed after update on live_jobs referencing new table as added old table as removed
    execute function count_jobs('live_job_counts', 'ended_at is null');
create trigger count_removed after delete on live_jobs referencing old table as removed
    execute function count_jobs('live_job_counts', 'ended_at is null');
create trigger count_added after insert on finished_jobs referencing new table as added
    execute function count_jobs('finished_job_counts', 'true');
create trigger count_changed after update on finished_jobs referencing new table as added old table as removed
    execute function count_jobs('finished_job_counts', 'true');
create trigger count_removed after delete on finished_jobs referencing old table as removed
    execute function count_jobs('finished_job_counts', 'true');

-- Every run that ended before this time, by the controller's clock, is in finished_jobs.
create table accounting_marks (
    cluster_id bigint primary key references clusters,
    read_until timestamptz not null
);

-- How one run of a job has used its GPUs on one node.
create table job_gpu_use (
    cluster_id bigint not null references clusters,
    job_id text collate "C" not null,
    started_at timestamptz not null,
    node text not null,
    utilisation real not null, -- per cent, at the last reading
    peak_memory_mib bigint,
    watched_gpu_seconds double precision not null default 0,
    busy_gpu_seconds double precision not null default 0, -- weighted by utilisation
    idle_since timestamptz,
    read_at timestamptz not null,
    primary key (cluster_id, job_id, started_at, node)
) with (fillfactor = 70);

-- Short scripts that a page waits for. They are no operations: they take no turn, and are never tried twice.
create table tasks (
    id bigint generated always as identity primary key,
    cluster_id bigint not null references clusters,
    node_id bigint not null references nodes on delete cascade,
    script text not null,
    inputs jsonb not null,
    seconds integer not null,
    changes boolean not null,
    state text not null default 'queued' check (state in ('queued', 'running', 'succeeded', 'failed')),
    output text,
    error text,
    created_at timestamptz not null,
    deadline timestamptz not null, -- to start by, and then to end by
    finished_at timestamptz
);
create index on tasks (cluster_id, id);
