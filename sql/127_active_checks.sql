-- Active checks: what they found, when they are due, and the floors that they are held against.

alter table plans add nccl_floor integer, add nccl_pair_floor integer, add rdma_floor integer;

create table check_results (
    id bigint generated always as identity primary key,
    cluster_id bigint not null references clusters,
    node_id bigint not null references nodes,
    operation_id bigint references operations on delete set null,
    occasion text not null check (occasion in ('join', 'repair', 'schedule', 'demand')),
    level integer not null check (level between 1 and 3),
    test text not null check (test in ('dcgm', 'nccl', 'nccl_pair', 'rdma')),
    verdict text not null check (verdict in ('passed', 'warning', 'failed', 'not_run')),
    was_tried boolean not null, -- false where no job got as far as the tool, so the worker is still due
    bandwidth float8,           -- these three are in GB/s for NCCL, and in Gb/s for RDMA
    floor float8,
    median float8,
    partners text[] not null,
    detail text,
    evidence text, -- lines from the node: untrusted
    simulated boolean not null,
    at timestamptz not null,
    -- What a failure has led to.
    drain text check (drain in ('owed', 'done', 'mode_off', 'too_many', 'held'))
);
create index on check_results (cluster_id, id);
create index on check_results (node_id, test, id);
create index on check_results (operation_id);

-- A failure stands until the worker passes the same test. DCGM must pass at the same level or a higher one.
create view check_failures as
select id, cluster_id, node_id, level, test, detail, evidence, at, drain from check_results f
where verdict = 'failed' and not exists (
    select from check_results later
    where later.node_id = f.node_id and later.test = f.test and later.id > f.id and later.verdict = 'passed'
        and (f.test <> 'dcgm' or later.level >= f.level));

-- The Slurm jobs of the checks that are under way.
create table check_jobs (
    id bigint generated always as identity primary key,
    operation_id bigint not null references operations on delete cascade,
    node_id bigint not null references nodes,
    partner_id bigint references nodes,
    created_at timestamptz not null default now(),
    is_over boolean not null default false,
    report text, -- from the node: untrusted
    excuse text  -- why there is none
);
create index on check_jobs (operation_id);

-- A cluster without a row has the default. Those that are in use get no jobs that their admins did not ask for.
create table check_schedules (
    cluster_id bigint primary key references clusters,
    every_hours integer not null check (every_hours between 0 and 720), -- 0 is never
    level integer not null check (level between 1 and 3)
);
insert into check_schedules select id, 0, 2 from clusters;
