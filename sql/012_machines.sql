-- The operator's own machines, which the pool provider hands out.

-- The pair that the console logs in with. There is one row at most.
create table console_key (
    only_row boolean primary key default true check (only_row),
    public_key text not null,
    sealed_private_key text not null
);

create table machines (
    id bigint generated always as identity primary key,
    name text not null unique,
    site_id bigint not null references sites,
    plan_id bigint references plans, -- null for a service machine
    address text not null,
    port integer not null check (port between 1 and 65535),
    ssh_user text not null,
    jump_address text,
    jump_port integer,
    jump_user text,
    node_address text, -- where other nodes reach it, if that is not where SSH arrives
    switch_label text,
    allow_console_host boolean not null,
    created_at timestamptz not null,

    host_key text,
    jump_host_key text,
    offered_key text, -- seen, and waiting for an operator
    offered_by_jump boolean not null default false,
    expected_fingerprint text,
    expected_jump_fingerprint text,

    node_id bigint unique references nodes,
    maintenance_reason text,
    held_reason text,

    revision integer not null default 0, -- rises with each change that outdates a check under way
    check_id bigint references operations,
    checked_at timestamptz,
    passed boolean, -- null while no check has seen the machine as it is registered now
    findings jsonb not null default '[]',

    -- As the machine reported them.
    system_id text,
    hostname text,
    seen_address text,
    console_address text,
    os_name text,
    os_release text,
    cpus integer,
    memory_mib bigint,
    gpus integer,
    gpu_model text,
    gpu_memory_mib integer,
    gpu_driver text,
    rdma_devices text[] not null default '{}',
    confines_jobs boolean,

    state text not null generated always as (case
        when node_id is not null then 'in_use'
        when held_reason is not null then 'held'
        when maintenance_reason is not null then 'maintenance'
        when offered_key is not null then 'unaccepted'
        when passed is null then 'unchecked'
        when not passed then 'failing'
        else 'free' end) stored
);
create unique index machines_by_route on machines (address, port, coalesce(jump_address, ''), coalesce(jump_port, 0));
create index on machines (site_id, plan_id, state);

-- In the form of nodes.ssh_route.
create function machine_route(m machines) returns jsonb language sql immutable return jsonb_strip_nulls(
    jsonb_build_object('host', m.address, 'port', m.port, 'user', m.ssh_user, 'host_key', m.host_key, 'jump', case
        when m.jump_address is not null then jsonb_build_object(
            'host', m.jump_address, 'port', m.jump_port, 'user', m.jump_user, 'host_key', m.jump_host_key) end));

create or replace view plan_capacity as
    select p.id as plan_id, case s.provider
        when 'pool' then (select count(*) from machines m where m.plan_id = p.id and m.state in ('free', 'in_use'))
        else coalesce(p.node_limit, 0) end::bigint as nodes
    from plans p join sites s on s.id = p.site_id;
