-- The people who log in to a cluster, and their groups.

-- Rows are never deleted: files on volumes go on being owned through them. Members and groups share names and numbers,
-- because each member also has a Unix group of their own.
create table unix_ids (
    id integer primary key,
    project_id bigint not null references projects,
    name text not null,
    is_group boolean not null,
    retired boolean not null default false -- the name has since been given another number
);
create unique index unix_ids_by_name on unix_ids (project_id, name) where not retired;

-- `members_wanted` rises with every change. The others hold the newest such number that has been acted on.
alter table clusters
    add members_wanted bigint not null default 0,
    add groups_applied bigint not null default 0;
alter table nodes add members_applied bigint not null default 0;

create table members (
    id bigint generated always as identity primary key,
    cluster_id bigint not null references clusters,
    login text not null,
    uid integer not null references unix_ids,
    home text not null,
    sudo boolean not null default false,
    keys text[] not null default '{}',
    user_id bigint references users,
    linked_keys text[] not null default '{}', -- that user's, as last sent to the cluster
    access text not null default 'active' check (access in ('active', 'disabled', 'removing')),
    cancel_jobs boolean not null default false,
    wanted bigint not null default 0,
    applied bigint not null default 0,
    fault text,
    was_ready boolean not null default false,
    created_at timestamptz not null,
    unique (cluster_id, login),
    unique (cluster_id, user_id)
);

create table member_groups (
    id bigint generated always as identity primary key,
    cluster_id bigint not null references clusters,
    name text not null,
    gid integer not null references unix_ids,
    fair_share integer not null default 1,
    -- Null is no limit.
    gpu_cap integer,
    job_cap integer,
    time_limit_minutes integer,
    wanted bigint not null default 0,
    fault text,
    unique (cluster_id, name)
);

create table group_memberships (
    member_id bigint not null references members on delete cascade,
    group_id bigint not null references member_groups on delete cascade,
    position integer not null, -- the lowest is the member's default account
    primary key (member_id, group_id)
);
create index on group_memberships (group_id);

-- What `linked_keys` should be.
create view member_user_keys as
    select m.id as member_id, array(
        select k.public_key from ssh_keys k join users u on u.id = k.owner_id
        where k.project_id = c.project_id and u.id = m.user_id and u.disabled_at is null and (u.is_operator
            or exists (select from project_roles r where r.project_id = c.project_id and r.user_id = u.id))
        order by k.id) as keys
    from members m join clusters c on c.id = m.cluster_id;
