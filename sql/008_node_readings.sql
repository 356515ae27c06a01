-- What each node last said of itself and its GPUs. Null is "no data".

create unlogged table node_readings (
    node_id bigint primary key references nodes,
    fault text, -- why the last attempt got no answer; the rest is then from `read_at`
    read_at timestamptz,
    boot text, -- changes with every boot
    booted_at timestamptz,
    cpu_percent integer,
    memory_used_mib bigint,
    memory_total_mib bigint,
    disk_used_mib bigint, -- of the file system with the state folder
    disk_total_mib bigint,
    clock_offset_ms bigint, -- the least that the node can be ahead of the console
    gpu_source text check (gpu_source in ('dcgm-exporter', 'nvidia-smi')),
    gpu_fault text, -- why the GPUs could not be read
    gpu_fault_since timestamptz
);

create unlogged table mount_readings (
    node_id bigint not null references nodes,
    path text not null,
    fault text,
    used_mib bigint,
    total_mib bigint,
    primary key (node_id, path)
);

-- A GPU that vanishes keeps its row, so that it can be named.
create table gpus (
    node_id bigint not null references nodes,
    index integer not null,
    present boolean not null,
    bus text,
    uuid text,
    model text,
    fault text,
    utilisation integer,
    memory_used_mib integer,
    memory_total_mib integer,
    temperature integer,
    power_watts integer,
    primary key (node_id, index)
) with (fillfactor = 50);

create table xids (
    id bigint generated always as identity primary key,
    node_id bigint not null references nodes,
    boot text not null,
    uptime_us bigint not null,
    at timestamptz not null,
    bus text not null,
    gpu integer, -- null where no known GPU has that bus
    number integer not null,
    severity text not null check (severity in ('application', 'warning', 'hardware')),
    text text not null,
    unique (node_id, boot, uptime_us, bus, number)
);

alter table clusters add auto_drain boolean not null default true;

-- A GPU fault for which Drover drains a worker. It ends with another boot that shows no fault.
create table node_holds (
    node_id bigint primary key references nodes,
    boot text not null,
    cause text not null,
    jobs text[] not null -- that held the GPU
);
