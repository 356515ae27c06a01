-- Which nodes have yet to get the scripts, templates/node/kit, that the running release ships.

create table shipped_kit (
    only_row boolean primary key default true check (only_row),
    digest text not null
);

alter table nodes add kit_is_outdated boolean not null default false;
create index nodes_with_outdated_kit on nodes (cluster_id) where kit_is_outdated;
