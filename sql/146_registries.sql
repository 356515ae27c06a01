-- What a project's nodes need to pull from a container registry.
create table registries (
    id bigint generated always as identity primary key,
    project_id bigint not null references projects,
    address text not null, -- host[:port][/path]
    username text,
    sealed_password text,
    ca_certificate text,
    plain_http boolean not null default false,
    mark uuid not null default gen_random_uuid(), -- new at each change; a count could repeat after a restore
    changed_at timestamptz not null,
    unique (project_id, address),
    check ((username is null) = (sealed_password is null))
);

-- Stands for all of a project's entries as they are now, in node_parts. Null where it has none.
create function wanted_registries(project bigint) returns text language sql stable
    return (select md5(string_agg(mark::text, ' ' order by id)) from registries where project_id = project);
