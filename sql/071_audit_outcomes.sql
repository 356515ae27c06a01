-- An audit entry has the outcome of the operations and tasks that its transaction asked for. The outcome is copied into
-- the entry, which outlives them.

alter table audit_log
    add outcome text check (outcome in ('pending', 'succeeded', 'failed', 'cancelled', 'unknown')), -- null: no such work
    add outcome_reason text;

alter table tasks add in_doubt boolean not null default false; -- it failed, but may have done its work first

-- What a pending entry waits for. A row goes when its work ends.
create table audit_waits (
    entry_id bigint not null references audit_log on delete cascade,
    kind text not null check (kind in ('task', 'operation', 'cancel')), -- cancel: for that operation to be cancelled
    work_id bigint not null,
    primary key (kind, work_id, entry_id)
);
create index on audit_waits (entry_id);

-- Adds to the work of this transaction.
create function audit_note_work(kind text, work_id bigint) returns void language sql as $$
    select set_config('drover.work', concat(current_setting('drover.work', true), ' ', kind, ':', work_id), true)
$$;

-- The first failure stands, and success needs all of an entry's work. A project does not learn another's reason.
create function audit_settle(work_kind text, work bigint, result text, reason text, project bigint default null)
returns void language plpgsql as $$
declare
    entries bigint[];
begin
    -- Two that end at once take turns here, or each would leave the entry to the other.
    entries := array(select id from audit_log
        where id in (select entry_id from audit_waits where kind = work_kind and work_id = work) order by id for update);
    delete from audit_waits where kind = work_kind and work_id = work;
    update audit_log a set outcome = result, outcome_reason = case
        when result <> 'succeeded' and a.project_id <> project then 'It was not done on a cluster of another project'
        else left(reason, 1000) end
    where id = any(entries) and (outcome = 'pending' or result = 'failed' and outcome <> 'failed')
        and (result <> 'succeeded' or not exists (select from audit_waits where entry_id = a.id));
end $$;

create function audit_settle_operation(o operations) returns void language plpgsql as $$
declare
    title text := concat_ws(' on ', o.title, (select name from clusters where id = o.cluster_id));
begin
    perform audit_settle('operation', o.id, o.state,
        case when o.state <> 'succeeded' then title || ': ' || o.error end, o.project_id);
    perform audit_settle('cancel', o.id, case o.state when 'cancelled' then 'succeeded' else 'failed' end,
        case when o.state <> 'cancelled' then format('%s %s before it could be stopped', title, o.state) end);
end $$;

create function audit_follow_operation() returns trigger language plpgsql as $$
begin
    if tg_op = 'INSERT' and new.state = 'queued' then
        perform audit_note_work('operation', new.id);
    elsif new.state in ('succeeded', 'failed', 'cancelled') then
        perform audit_settle_operation(new);
    end if;
    return null;
end $$;

create trigger audit_follow after insert or update of state on operations
    for each row execute function audit_follow_operation();

create function audit_follow_cancel() returns trigger language plpgsql as $$
begin
    perform audit_note_work('cancel', new.id);
    return null;
end $$;

create trigger audit_follow_cancel after update of cancel_requested on operations
    for each row when (new.cancel_requested) execute function audit_follow_cancel();

create function audit_follow_task() returns trigger language plpgsql as $$
begin
    if tg_op = 'INSERT' then
        perform audit_note_work('task', new.id);
    elsif tg_op = 'DELETE' then
        perform audit_settle('task', old.id, 'unknown', 'The task was dropped before its end was recorded');
    elsif new.finished_at is not null then
        perform audit_settle('task', new.id, case when new.in_doubt then 'unknown' else new.state end, new.error);
    end if;
    return null;
end $$;

create trigger audit_follow after insert or update of state on tasks
    for each row when (new.changes) execute function audit_follow_task();
create trigger audit_follow_removal after delete on tasks
    for each row when (old.changes and old.finished_at is null) execute function audit_follow_task();

-- Runs at the commit, so it does not matter whether the entry or its work was written first.
create function audit_await_work() returns trigger language plpgsql as $$
begin
    insert into audit_waits select distinct new.id, split_part(work, ':', 1), split_part(work, ':', 2)::bigint
    from string_to_table(trim(current_setting('drover.work', true)), ' ') work;
    if found then
        update audit_log set outcome = 'pending' where id = new.id;
        perform audit_settle_operation(o) from operations o where o.state in ('succeeded', 'failed', 'cancelled')
            and o.id in (select work_id from audit_waits where entry_id = new.id and kind <> 'task');
    end if;
    return null;
end $$;

-- Entries from before: an operation has the time and the person of the request that asked for it. Tasks are long gone.
insert into audit_waits select a.id, 'operation', o.id from audit_log a join operations o on o.created_at = a.at
where o.requested_by = a.user_id and o.project_id is not distinct from a.project_id;
update audit_log set outcome = 'pending' where id in (select entry_id from audit_waits);
select count(audit_settle_operation(o)::text) from operations o
where o.state in ('succeeded', 'failed', 'cancelled') and o.id in (select work_id from audit_waits);
update audit_log set outcome_reason = null where outcome_reason is not null; -- it may quote what a script printed
update audit_log set outcome = 'unknown', outcome_reason = 'Outcomes were not recorded then'
where action like 'job.%' or action in ('node.drain', 'node.resume');

create constraint trigger audit_await_work after insert on audit_log deferrable initially deferred
    for each row when (new.outcome is null) execute function audit_await_work();
