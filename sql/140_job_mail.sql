-- The mail that jobs ask for with --mail-type.

alter table members
    add mail text,
    add mail_fault text; -- why the last attempt to send there failed

-- Waiting, and for a day after that, to hold a member to their hourly limits.
create table job_mail (
    id bigint generated always as identity primary key,
    public_id uuid not null default gen_random_uuid(),
    member_id bigint not null references members on delete cascade,
    cluster_id bigint not null references clusters,
    job text, -- null for a notice of what was left out
    subject text,
    asked_recipient text,
    nodes text,
    folder text,
    left_out bigint not null default 0,
    happened_at timestamptz not null,
    created_at timestamptz not null,
    attempts integer not null default 0,
    due_at timestamptz -- null once it is sent or given up
);
create index on job_mail (cluster_id, created_at);
create index on job_mail (member_id, created_at);
create index on job_mail (due_at) where due_at is not null;

-- The names of a controller's latest messages. It sends one again until it is told that the console has it, and so may
-- its successor.
create table job_mail_receipts (
    id bigint generated always as identity,
    cluster_id bigint not null references clusters,
    name text not null,
    received_at timestamptz not null,
    primary key (cluster_id, name)
);
create index on job_mail_receipts (cluster_id, id);
