-- An array is one row of the Jobs tab. Its tasks are the jobs with "_" in their id.

alter table finished_jobs add task_list text; -- "5-9" for the row 812_[5-9], whose id may be cut short
update finished_jobs set task_list = substring(id from '\[([^]%]*)') where strpos(id, '[') > 0;
create index on finished_jobs (cluster_id, number) where task_list is not null;

-- The usual order of the jobs that are no tasks, and of one array's tasks.
create index on finished_jobs (cluster_id, ended_at, number, part) where strpos(id, '_') = 0;
create index on finished_jobs (cluster_id, number, ended_at, part) where strpos(id, '_') > 0;
create index on live_jobs (cluster_id, (state = 'PENDING'), number, part) where ended_at is null and strpos(id, '_') = 0;
create index on live_jobs (cluster_id, number, (state = 'PENDING'), part) where ended_at is null and strpos(id, '_') > 0;

-- Like the counters of all jobs, so that no page reads every task. A row goes with its last task.
create table finished_array_counts (
    cluster_id bigint not null,
    number bigint not null,
    state text not null,
    user_name text not null,
    partition text not null,
    rows bigint not null,
    tasks bigint not null,
    last_ended_at timestamptz,
    primary key (cluster_id, number, state, user_name, partition)
) with (fillfactor = 80);
create unlogged table live_array_counts (like finished_array_counts including all) with (fillfactor = 50);

insert into finished_array_counts
select cluster_id, number, state, user_name, partition, count(*), sum(tasks), max(ended_at)
from finished_jobs where strpos(id, '_') > 0 group by 1, 2, 3, 4, 5;
insert into live_array_counts
select cluster_id, number, state, user_name, partition, count(*), sum(tasks), null
from live_jobs where strpos(id, '_') > 0 and ended_at is null group by 1, 2, 3, 4, 5;

-- The arguments are the table of counters, and the condition that counted rows meet.
create function count_tasks() returns trigger language plpgsql as $$
declare
    changes text := concat_ws(' union all ',
        case when tg_op <> 'DELETE' then 'select 1 as sign, * from added' end,
        case when tg_op <> 'INSERT' then 'select -1 as sign, * from removed' end);
begin
    execute format(
        'insert into %I as old
         select cluster_id, number, state, user_name, partition, sum(sign), sum(sign * tasks),
             max(ended_at) filter (where sign > 0)
         from (%s) changes where strpos(id, ''_'') > 0 and %s group by 1, 2, 3, 4, 5
         on conflict (cluster_id, number, state, user_name, partition)
         do update set rows = old.rows + excluded.rows, tasks = old.tasks + excluded.tasks,
             last_ended_at = greatest(old.last_ended_at, excluded.last_ended_at)',
        tg_argv[0], changes, tg_argv[1]);
    if tg_op <> 'INSERT' then
        execute format(
            'delete from %I where rows = 0
             and (cluster_id, number) in (select cluster_id, number from removed where strpos(id, ''_'') > 0)',
            tg_argv[0]);
    end if;
    return null;
end $$;

create trigger count_tasks_added after insert on live_jobs referencing new table as added
    execute function count_tasks('live_array_counts', 'ended_at is null');
create trigger count_tasks_changed after update on live_jobs referencing new table as added old table as removed
    execute function count_tasks('live_array_counts', 'ended_at is null');
create trigger count_tasks_removed after delete on live_jobs referencing old table as removed
    execute function count_tasks('live_array_counts', 'ended_at is null');
create trigger count_tasks_added after insert on finished_jobs referencing new table as added
    execute function count_tasks('finished_array_counts', 'true');
create trigger count_tasks_changed after update on finished_jobs referencing new table as added old table as removed
    execute function count_tasks('finished_array_counts', 'true');
create trigger count_tasks_removed after delete on finished_jobs referencing old table as removed
    execute function count_tasks('finished_array_counts', 'true');
