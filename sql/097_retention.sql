-- What runs that have left the job history used, in GPU-seconds. These rows stay for ever, like the ledger.
create table usage_totals (
    cluster_id bigint not null references clusters,
    month text not null,
    user_name text not null,
    account text not null,
    allocated numeric not null,
    measured numeric not null,
    busy numeric not null,
    primary key (cluster_id, month, user_name, account)
);

-- All use of a project's GPUs: runs that the history still has, and the totals of those that have left it.
create function gpu_use(project bigint, since timestamptz, till timestamptz)
returns table (cluster_id bigint, month text, user_name text, account text, allocated numeric, measured numeric,
    busy numeric)
language sql stable as $$
    select cluster_id, month, user_name, coalesce(account, ''), allocated, measured, busy from gpu_runs(project, since, till)
    union all
    select t.cluster_id, month, user_name, account, allocated, measured, busy
    from usage_totals t join clusters c on c.id = t.cluster_id
    where c.project_id = project and month >= to_char(since, 'YYYY-MM') and to_date(month, 'YYYY-MM') < till
$$;

create index on audit_log (at);
create index on operations (finished_at);
create index on job_gpu_use (cluster_id, read_at);
