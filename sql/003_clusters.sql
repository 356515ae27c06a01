-- What each cluster should be, and the operations that make it so.

create table clusters (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    name text not null,
    status text not null check (status in
        ('creating', 'initializing', 'running', 'failed', 'terminating', 'deleting', 'terminated', 'deleted')),
    plan_id bigint not null references plans,
    image_id bigint not null references images,
    workers integer not null check (workers > 0),
    sealed_munge_key text, -- null once terminated
    created_by bigint not null references users,
    created_at timestamptz not null,
    terminated_at timestamptz,
    -- Found by the runner.
    ssh_host text,
    ssh_port integer,
    host_key_fingerprint text,
    found_slurm text,
    found_driver text,
    found_cuda text,
    found_nccl text
);
create unique index clusters_by_name on clusters (project_id, name) where status <> 'deleted';
create index clusters_by_age on clusters (project_id, created_at, id) where status <> 'deleted';
create index clusters_with_machines on clusters (plan_id) where status not in ('terminated', 'deleted');

-- These three keep the name, so that a terminated cluster's record outlives what it used.
create table cluster_ssh_keys (
    cluster_id bigint not null references clusters,
    key_id bigint references ssh_keys on delete set null,
    name text not null,
    primary key (cluster_id, name)
);
create index on cluster_ssh_keys (key_id);

create table cluster_volumes (
    cluster_id bigint not null references clusters,
    volume_id bigint references volumes on delete set null,
    name text not null,
    mount_path text not null,
    primary key (cluster_id, mount_path)
);
create index on cluster_volumes (volume_id);

create table cluster_security_groups (
    cluster_id bigint not null references clusters,
    group_id bigint references security_groups on delete set null,
    name text not null,
    primary key (cluster_id, name)
);
create index on cluster_security_groups (group_id);

create table nodes (
    id bigint generated always as identity primary key,
    cluster_id bigint not null references clusters,
    name text not null,
    is_controller boolean not null default false,
    is_login boolean not null default false,
    is_worker boolean not null default false,
    -- From the provider.
    address text,
    ssh_route jsonb,
    joined_at timestamptz, -- when the test job ran on this worker
    released_at timestamptz,
    unique (cluster_id, name)
);

-- Each claim of an operation takes the next number.
create sequence fences;

create table operations (
    id bigint generated always as identity primary key,
    project_id bigint references projects,
    cluster_id bigint references clusters,
    kind text not null,
    title text not null,
    parameters jsonb not null default '{}',
    state text not null default 'queued'
        check (state in ('queued', 'running', 'waiting', 'succeeded', 'failed', 'cancelled')),
    cancellable boolean not null,
    cancel_requested boolean not null default false,
    error text, -- what went wrong, where
    advice text, -- what to do about it
    requested_by bigint references users,
    created_at timestamptz not null,
    started_at timestamptz,
    finished_at timestamptz,
    fence bigint,
    lease_until timestamptz,
    wake_at timestamptz -- when a waiting operation asks for its next turn
);
create index on operations (cluster_id, id);
create index operations_unfinished on operations (id) where state in ('queued', 'running', 'waiting');
create unique index operations_one_at_a_time on operations (cluster_id) where state = 'running';

create table operation_steps (
    operation_id bigint not null references operations,
    position integer not null,
    name text not null,
    title text not null,
    state text not null default 'pending'
        check (state in ('pending', 'running', 'waiting', 'succeeded', 'failed', 'cancelled', 'skipped')),
    nodes_total integer not null default 0,
    started_at timestamptz,
    finished_at timestamptz,
    primary key (operation_id, position)
);

create table step_outputs (
    operation_id bigint not null,
    position integer not null,
    node text not null, -- empty for what the console itself did
    exit_code integer not null,
    output text not null,
    finished_at timestamptz not null,
    primary key (operation_id, position, node),
    foreign key (operation_id, position) references operation_steps on delete cascade
);
