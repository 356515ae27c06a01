-- What the list page needs to know of a whole project, so that it costs the same however many clusters there are.
create table project_summaries (
    project_id bigint primary key references projects,
    clusters bigint not null default 0, -- those that are not deleted
    credit_low boolean not null default false -- when it was last looked at
);
insert into project_summaries (project_id, clusters)
    select project_id, count(*) from clusters where status <> 'deleted' group by project_id;

create function count_cluster() returns trigger language plpgsql as $$
declare
    added integer := coalesce(new.status <> 'deleted', false)::integer - coalesce(old.status <> 'deleted', false)::integer;
begin
    if added <> 0 then
        insert into project_summaries as summary (project_id, clusters)
        values (coalesce(new.project_id, old.project_id), added)
        on conflict (project_id) do update set clusters = summary.clusters + added;
    end if;
    return null;
end $$;

-- Deferred, so that the summary is the last row that a transaction locks and cannot close a circle of waits.
create constraint trigger counted after insert or delete or update of status on clusters
    deferrable initially deferred for each row execute function count_cluster();
