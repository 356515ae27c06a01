-- Slurm's reservations, and what ties a job to particular nodes.

create unlogged table slurm_reservations (
    cluster_id bigint not null references clusters,
    name text not null,
    starts_at timestamptz,
    ends_at timestamptz,
    active boolean not null,
    node_list text, -- as Slurm prints it: worker-[1-2]
    nodes text[] not null,
    flags text[] not null,
    users text[] not null,
    groups text[] not null,
    accounts text[] not null,
    primary key (cluster_id, name)
);

alter table live_jobs
    add reservation text,
    add required_nodes text[] not null default '{}', -- its --nodelist
    add features text; -- its --constraint
