-- Every version of a cluster's Slurm configuration, whatever became of it. They outlive Terminate, for clones.
create table slurm_versions (
    cluster_id bigint not null references clusters,
    number integer not null,
    base integer not null, -- the version that was in force when this one was written; 0 for none
    sealed_texts text, -- JSON: the extra lines and scripts, which may hold secrets
    partitions jsonb not null default '[]',
    summary text not null,
    author text, -- null for Drover itself
    state text not null check (state in ('pending', 'applied', 'refused', 'rolled back', 'cancelled')),
    touched boolean not null default false, -- Slurm may have been given it, so a failure needs a rollback
    note text, -- why it failed, or what could not be tried
    created_at timestamptz not null,
    applied_at timestamptz, -- the latest is the one in force
    primary key (cluster_id, number)
);
create unique index on slurm_versions (cluster_id) where state = 'pending';
