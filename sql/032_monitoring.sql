-- What the charts show. Each sample is averaged into a row of every tier as it is taken, so nothing is rolled up later,
-- and a chart of any range reads a few hundred rows of one tier.

create table sample_tiers (
    step integer primary key, -- seconds
    kept interval not null
);
insert into sample_tiers values (15, '3 hours'), (120, '12 hours'), (600, '3 days'), (3600, '14 days'), (14400, '400 days');

-- Null is no data. The GPUs' figures are means over those that reported, so a silent node bends no curve towards zero.
create table samples (
    cluster_id bigint not null,
    node_id bigint not null, -- 0 for the whole cluster
    at timestamptz not null,
    step integer not null,
    gpu_samples integer not null,
    slurm_samples integer not null,
    utilisation real,
    memory real, -- per cent
    temperature real,
    hottest real,
    power real,
    jobs_running real,
    jobs_pending real,
    nodes_available real,
    nodes_unavailable real,
    gpus_allocated real,
    gpus real,
    primary key (cluster_id, node_id, step, at)
) with (fillfactor = 90);

create function mean_with(mean real, count integer, sample real) returns real language sql immutable as $$
    select coalesce((mean * count + sample) / (count + 1), mean, sample)::real
$$;

create table node_boots (
    node_id bigint not null references nodes,
    boot text not null,
    at timestamptz not null,
    primary key (node_id, boot)
);
