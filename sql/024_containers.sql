-- The container runtimes that provisioning found on a node. Versions are null for what it lacks.
create table node_runtimes (
    node_id bigint primary key references nodes on delete cascade,
    crun text,
    enroot text,
    has_pyxis boolean not null,
    has_importer boolean not null,
    has_toolkit boolean not null,
    pyxis_fault text
);

-- An image belongs to its volume, and so outlives the cluster that cached it.
create table container_images (
    id bigint generated always as identity primary key,
    volume_id bigint not null references volumes on delete cascade,
    name text not null,
    source text not null,
    digest text not null,
    size_bytes bigint not null,
    cached_at timestamptz not null,
    unique (volume_id, name)
);
