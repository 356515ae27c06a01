-- Login nodes' addresses, and volumes on their way on to or off a running cluster.

alter table sites
    add attach_command text,
    add public_addresses text[],
    add vpc_ranges text[];

-- An address without a row is free. A row stays until the address is neither reserved nor possibly on a machine.
create table addresses (
    id bigint generated always as identity primary key,
    address inet not null unique,
    kind text not null check (kind in ('public', 'vpc')),
    site_id bigint not null references sites,
    project_id bigint not null references projects,
    reserved boolean not null,
    created_at timestamptz not null,
    state text not null check (state in ('idle', 'attaching', 'attached', 'detaching')),
    cluster_id bigint references clusters,
    machine_id bigint references machines on delete set null, -- that the site's command was last run for
    tried_at timestamptz, -- when the runner last tried to attach it
    fault text,
    check ((state = 'idle') = (cluster_id is null)),
    check (reserved or state <> 'idle')
);
create index on addresses (project_id);
create index on addresses (cluster_id);
create unique index addresses_one_of_a_kind on addresses (cluster_id, kind, state) where state in ('attaching', 'attached');

-- A registered login machine's own addresses, as far as they answered.
alter table clusters add own_addresses text[] not null default '{}';

-- cluster_volumes changes only once every node has. Until then, and until a failed change is undone, it is here.
create table mount_changes (
    cluster_id bigint not null references clusters,
    mount_path text not null,
    volume_id bigint not null references volumes on delete cascade,
    is_mount boolean not null,
    operation_id bigint not null references operations,
    begun boolean not null default false, -- some node may have been changed
    primary key (cluster_id, mount_path)
);

create view volume_claims as
    select cluster_id, volume_id, mount_path from cluster_volumes
    union select cluster_id, volume_id, mount_path from mount_changes;

-- A boot may have taken these off their machines.
create view addresses_rebooted as
    select a.id, a.project_id, a.cluster_id from addresses a
    join machines m on m.id = a.machine_id join node_readings r on r.node_id = m.node_id
    where a.state = 'attached' and r.booted_at > a.tried_at;
