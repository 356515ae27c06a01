-- What a cluster is made from.

create table sites (
    id bigint generated always as identity primary key,
    name text not null unique,
    title text not null,
    provider text not null check (provider in ('local', 'pool'))
);

create table image_families (
    id bigint generated always as identity primary key,
    name text not null unique,
    title text not null,
    description text not null
);

create table images (
    id bigint generated always as identity primary key,
    family_id bigint not null references image_families,
    name text not null unique,
    position integer not null, -- the highest in a family is its latest version
    release text not null, -- the operating system's code name
    slurm_version text not null,
    packages text[] not null
);

create table plans (
    id bigint generated always as identity primary key,
    site_id bigint not null references sites,
    name text not null unique,
    title text not null,
    cpus integer not null check (cpus > 0),
    memory_mib bigint not null check (memory_mib > 0),
    gpus integer not null check (gpus >= 0),
    gpu_model text,
    gpu_type text, -- Slurm's name for the model
    gpu_memory_mib integer,
    simulated boolean not null,
    node_limit integer check (node_limit >= 0) -- for sites that make machines on demand
);

create table volumes (
    id bigint generated always as identity primary key,
    site_id bigint not null references sites,
    name text not null unique,
    kind text not null check (kind in ('pfs', 'sfs', 'dataset')),
    created_at timestamptz not null default now()
);

create table volume_grants (
    project_id bigint not null references projects,
    volume_id bigint not null references volumes on delete cascade,
    primary key (project_id, volume_id)
);

create table ssh_keys (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    owner_id bigint not null references users,
    name text not null,
    public_key text not null,
    fingerprint text not null,
    created_at timestamptz not null default now(),
    unique (project_id, name),
    unique (project_id, fingerprint)
);

create table security_groups (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    name text not null,
    description text not null default '',
    created_at timestamptz not null default now(),
    unique (project_id, name)
);

-- Inbound only; what no rule allows is closed.
create table security_rules (
    id bigint generated always as identity primary key,
    group_id bigint not null references security_groups on delete cascade,
    protocol text not null check (protocol in ('tcp', 'udp', 'icmp', 'any')),
    first_port integer not null check (first_port between 1 and 65535),
    last_port integer not null check (last_port between first_port and 65535),
    source cidr not null
);
create index on security_rules (group_id);
