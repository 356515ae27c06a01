-- What went wrong with workers, and what Drover did about it.

alter table clusters add auto_repair text not null default 'on' check (auto_repair in ('on', 'ask', 'off'));
update clusters set auto_repair = case when auto_drain then 'ask' else 'off' end;
alter table clusters drop auto_drain;

create table incidents (
    id bigint generated always as identity primary key,
    cluster_id bigint not null references clusters,
    node_id bigint not null references nodes,
    machine_id bigint references machines on delete set null, -- the registered one that the worker had
    gpus integer not null, -- of the worker
    kind text not null check (kind in (
        'gpu',      -- an XID, or a GPU that is missing or cannot be read
        'hardware', -- what the node's own checks found
        'check',    -- an active check failed
        'silence',  -- dead, or cut off
        'boot')),   -- it booted under its jobs
    cause text not null,
    evidence text not null default '', -- lines from the node: untrusted
    state text not null check (state in (
        'repairing',
        'asking',    -- waits for an admin's approval
        'halted',    -- the same, because the breaker has tripped
        'attention', -- Drover has given up
        'watching',  -- repairs are off
        'resolved')),
    note text, -- what it waits for, or why Drover gave up
    outcome text check (outcome in ('rebooted', 'replaced', 'recovered', 'removed')),
    began_at timestamptz not null, -- the fault, as nearly as is known
    opened_at timestamptz not null,
    drained_at timestamptz, -- since when Slurm gives the worker no jobs; null where it went on doing so
    approved_at timestamptz,
    resolved_at timestamptz,
    check ((state = 'resolved') = (resolved_at is not null) and (state = 'resolved') = (outcome is not null)),

    -- The repair's own.
    phase text not null default 'rescue' check (phase in ('rescue', 'reboot', 'boot', 'check', 'return', 'replace')),
    phase_at timestamptz not null default now(),
    boot text, -- in which the fault was seen
    power_cut_at timestamptz, -- just before the order
    cleared_at timestamptz,   -- since when nothing from before the fault can be running on the machine
    looked_at timestamptz,    -- when the controller was last asked about its jobs
    operation_id bigint references operations on delete set null,
    turn bigint not null default 0, -- rises with each turn of the repair
    due_at timestamptz default now() -- null once there is nothing more to look after
);
create unique index incidents_open on incidents (node_id) where resolved_at is null;
create index on incidents (cluster_id, id);
create index on incidents (node_id, id);
create index on incidents (machine_id, id) where machine_id is not null;
create index incidents_due on incidents (due_at) where due_at is not null;

-- The runs that were on the worker at the fault or after it. Those that are not `is_hit` were spared.
create table incident_jobs (
    incident_id bigint not null references incidents on delete cascade,
    job_id text collate "C" not null,
    started_at timestamptz not null,
    name text not null,
    user_name text not null,
    gpus integer not null, -- on all its nodes
    nodes text[] not null,
    is_hit boolean not null default false,
    fate text not null default 'running' check (fate in (
        'running',
        'requeued',  -- and not started again yet
        'restarted',
        'held',      -- requeued, but faults keep hitting it, so a person must release it
        'ended')),   -- and not requeued
    note text, -- why it was not requeued, or is held
    stopped_at timestamptz,
    restarted_at timestamptz,
    is_settled boolean not null default false, -- its fate can change no more
    primary key (incident_id, job_id, started_at)
);
create index on incident_jobs (job_id);

create table incident_steps (
    id bigint generated always as identity primary key,
    incident_id bigint not null references incidents on delete cascade,
    at timestamptz not null,
    text text not null,
    operation_id bigint references operations on delete set null
);
create index on incident_steps (incident_id, id);

-- The controller's attempts to reach a worker that the console cannot.
create unlogged table worker_calls (
    node_id bigint primary key references nodes,
    tried_at timestamptz not null,
    unanswered_since timestamptz -- null where the last was answered
);
