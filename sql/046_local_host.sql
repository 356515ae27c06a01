-- The one console host that has the local nodes and volumes.

create table local_host (
    only_row boolean primary key default true check (only_row),
    id text not null, -- as in the file host-id of its home
    name text not null,
    home text not null
);

create function is_local_cluster(cluster_id bigint) returns boolean language sql stable as $$
    select exists (select from clusters c join plans p on p.id = c.plan_id join sites s on s.id = p.site_id
        where c.id = $1 and s.provider = 'local')
$$;
