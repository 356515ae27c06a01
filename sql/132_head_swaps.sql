-- Each time that the controller or the login node got another machine.
create table head_swaps (
    id bigint generated always as identity primary key,
    node_id bigint not null references nodes,
    old_machine_id bigint references machines on delete set null, -- the registered one that it had
    old_address inet not null,
    swapped_at timestamptz not null default clock_timestamp(),
    retired_at timestamptz, -- when the old machine was seen to have stopped serving the cluster
    finished_at timestamptz -- when the new one had all that the node needs
);
create index on head_swaps (node_id);
create index head_swaps_unfinished on head_swaps (node_id) where finished_at is null;

-- The login node's SSH host keys, for the machine that may have to take its place.
create table login_host_keys (
    cluster_id bigint primary key references clusters,
    public_key text, -- the one that the console shows
    sealed_keys text,
    tried_at timestamptz not null,
    check ((public_key is null) = (sealed_keys is null))
);

-- A machine that has become a login node in another's place shows that one's host key until it is cleaned.
drop function machine_route;
alter table machines add lent_host_key text;
create function machine_route(m machines) returns jsonb language sql immutable return jsonb_strip_nulls(
    jsonb_build_object('host', m.address, 'port', m.port, 'user', m.ssh_user, 'host_key', m.host_key,
        'lent_key', m.lent_host_key, 'jump', case
        when m.jump_address is not null then jsonb_build_object(
            'host', m.jump_address, 'port', m.jump_port, 'user', m.jump_user, 'host_key', m.jump_host_key) end));
