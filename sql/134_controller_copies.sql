-- The copy of each controller's state, from which Replace makes a new controller.
create table controller_copies (
    cluster_id bigint primary key references clusters,
    manifest text, -- null until a first copy is whole
    size bigint not null default 0,
    taken_at timestamptz,
    checked_at timestamptz, -- when the controller last had nothing newer
    saved_at timestamptz, -- when Slurm saved the queue in it, by the controller's clock
    next_job_id bigint not null default 0,
    is_exact boolean not null default false, -- Slurm was stopped for it, and has not run since
    is_frozen boolean not null default false, -- Replace is working from it
    later_jobs text, -- what the console knew of jobs when Replace first asked
    trouble text, -- why a part of it is older than the rest
    fault text, -- why no newer one has come
    watched_since timestamptz not null default now()
);

-- Those that the manifest names, and those of the copy that is on its way.
create table controller_copy_chunks (
    cluster_id bigint not null references controller_copies on delete cascade,
    digest text collate "C" not null,
    size integer not null,
    sealed_data text not null,
    primary key (cluster_id, digest)
);
-- Sealed data does not compress.
alter table controller_copy_chunks alter sealed_data set storage external;
