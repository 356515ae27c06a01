-- People from the organisation's OpenID Connect provider, and the roles that their groups give them.

alter table users
    add sso_issuer text,
    add sso_subject text,
    add sso_groups text[] not null default '{}', -- as at the last sign-in
    add operator_by_group boolean not null default false, -- and not by hand
    add unique (sso_issuer, sso_subject),
    add check ((sso_issuer is null) = (sso_subject is null)),
    add check (sso_subject is null or password_hash is null);

-- `role` is given by hand and `group_role` by groups, so that neither disturbs the other. The higher one counts.
alter table project_roles
    alter role drop not null,
    add group_role text check (group_role in ('viewer', 'researcher', 'admin')),
    add check (role is not null or group_role is not null);
alter table project_roles add effective_role text not null generated always as (case
    when 'admin' in (role, group_role) then 'admin'
    when 'researcher' in (role, group_role) then 'researcher'
    else 'viewer' end) stored;

create table group_mappings (
    id bigint generated always as identity primary key,
    group_name text not null, -- "*" is everybody
    project_id bigint references projects,
    role text not null check (role in ('viewer', 'researcher', 'admin', 'operator')),
    check ((role = 'operator') = (project_id is null))
);
create unique index group_mappings_once on group_mappings (group_name, coalesce(project_id, 0));
