-- Slurm dates the end of a suspended job back to its suspension, which may be long before the accounting mark. So
-- accounting is asked for these runs by their ids, until the mark has passed the time at which they left that state.
create table suspended_jobs (
    cluster_id bigint not null references clusters,
    id text not null,
    started_at timestamptz not null,
    left_at timestamptz,
    primary key (cluster_id, id)
);
