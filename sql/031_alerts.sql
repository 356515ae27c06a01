-- Alert rules, what they have found, and the outbox of messages about it.

create table alert_channels (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    name text not null,
    kind text not null check (kind in ('mail', 'webhook', 'slack')),
    recipients text[] not null default '{}',
    host text, -- all of the URL that is ever shown
    sealed_url text,
    sealed_secret text,
    unique (project_id, name)
);

create table alert_rules (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    name text not null,
    signal text not null,
    threshold integer, -- null for a signal that has none
    duration_minutes integer not null,
    unique (project_id, name)
);

create table alert_rule_channels (
    rule_id bigint not null references alert_rules on delete cascade,
    channel_id bigint not null references alert_channels on delete cascade,
    primary key (rule_id, channel_id)
);

create table alert_attachments (
    rule_id bigint not null references alert_rules on delete cascade,
    cluster_id bigint not null references clusters,
    primary key (rule_id, cluster_id)
);

create table alerts (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    cluster_id bigint references clusters, -- null where it concerns the project
    rule_id bigint references alert_rules on delete set null,
    rule text not null, -- the name outlives the rule
    signal text not null,
    subject text not null,
    summary text not null,
    since timestamptz not null,
    fired_at timestamptz, -- null until it has lasted for the rule's duration
    ended_at timestamptz,
    outcome text,
    announced boolean not null default false -- the last that its channels were told is that it fires
);
create unique index alerts_open on alerts (rule_id, coalesce(cluster_id, 0), subject) where ended_at is null;
create index alerts_open_by_project on alerts (project_id) where ended_at is null;
create index alerts_untold on alerts (project_id) where fired_at is not null and announced = (ended_at is not null);
create index alerts_history on alerts (project_id, ended_at, id) where ended_at is not null;

create table alert_silences (
    rule_id bigint not null references alert_rules on delete cascade,
    cluster_id bigint references clusters,
    subject text, -- null for all of them
    until timestamptz not null
);
create index on alert_silences (rule_id);

create function alert_silenced_until(alerts, timestamptz) returns timestamptz language sql stable
    return (select max(s.until) from alert_silences s
            where s.rule_id = ($1).rule_id and s.cluster_id is not distinct from ($1).cluster_id
                and coalesce(s.subject = ($1).subject, true) and s.until > $2);

create table alert_deliveries (
    id bigint generated always as identity primary key,
    channel_id bigint not null references alert_channels on delete cascade,
    public_id uuid not null default gen_random_uuid(),
    is_test boolean not null,
    message jsonb not null,
    state text not null default 'queued' check (state in ('queued', 'delivered', 'failed')),
    attempts integer not null default 0,
    result text, -- of the last attempt
    created_at timestamptz not null,
    due_at timestamptz not null, -- while an attempt is under way, when another runner may take it over
    finished_at timestamptz
);
create index on alert_deliveries (channel_id, id);
create index alert_outbox on alert_deliveries (channel_id, is_test, id) where state = 'queued';

create function add_ready_made_alert_rules(bigint) returns void language sql as $$
    insert into alert_rules (project_id, name, signal, threshold, duration_minutes) values
        ($1, 'gpu-fault', 'gpu_fault', null, 0),
        ($1, 'node-down', 'node_down', null, 2),
        ($1, 'controller-not-answering', 'controller_down', null, 2),
        ($1, 'gpu-temperature', 'gpu_temperature', 85, 5),
        ($1, 'idle-gpus', 'gpu_idle', 30, 0),
        ($1, 'job-pending', 'job_pending', 240, 0),
        ($1, 'disk-nearly-full', 'disk_full', 90, 5),
        ($1, 'failed-operation', 'operation_failed', null, 0),
        ($1, 'low-credit', 'low_credit', 72, 0)
$$;

create function give_project_alert_rules() returns trigger language plpgsql as $$
begin
    perform add_ready_made_alert_rules(new.id);
    return null;
end $$;

create trigger alert_rules after insert on projects for each row execute function give_project_alert_rules();
select add_ready_made_alert_rules(id) from projects;
