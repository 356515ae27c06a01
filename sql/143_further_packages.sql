-- What a cluster's nodes get beyond its image. A cluster with none has no row.
create table further_packages (
    cluster_id bigint primary key references clusters on delete cascade,
    names text[] not null check (names <> '{}')
);
