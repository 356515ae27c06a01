-- The ends of the nodes' logs. They stay when the nodes are gone.

create table node_logs (
    node_id bigint not null references nodes,
    name text not null,
    -- How far the file has been read.
    inode text not null,
    position bigint not null,
    last_number bigint not null,
    primary key (node_id, name)
);

create table log_lines (
    node_id bigint not null,
    name text not null,
    number bigint not null,
    read_at timestamptz not null,
    text text not null,
    primary key (node_id, name, number),
    foreign key (node_id, name) references node_logs
);

-- The last attempt to read a node's logs.
create unlogged table log_reads (
    node_id bigint primary key references nodes,
    succeeded_at timestamptz,
    fault text
);
