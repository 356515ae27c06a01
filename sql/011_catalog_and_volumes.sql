-- The catalog as operators edit it, and volumes with their sources and health.
--
-- A catalog entry is never deleted, since the records of ended clusters refer to it. It is retired, which frees its name.

alter table sites
    drop constraint sites_name_key,
    add package_mirror text,
    add power_cycle_command text,
    add reimage_command text,
    add command_seconds integer not null default 600 check (command_seconds > 0),
    add retired_at timestamptz;
create unique index sites_by_name on sites (name) where retired_at is null;

alter table image_families
    drop constraint image_families_name_key,
    add retired_at timestamptz;
create unique index image_families_by_name on image_families (name) where retired_at is null;

create sequence image_positions as integer start 1000;

alter table images
    drop constraint images_name_key,
    alter position set default nextval('image_positions'),
    add os text not null default 'debian', -- ID in os-release
    add providers text[] not null default '{local,pool}',
    add gpu boolean not null default false,
    add alternatives jsonb not null default '{}', -- for a package, what counts in its place
    add setup_script text,
    add untested boolean not null default false,
    add notes text,
    add retired_at timestamptz;
create unique index images_by_name on images (name) where retired_at is null;

create table image_files (
    id bigint generated always as identity primary key,
    image_id bigint not null references images,
    name text not null,
    size bigint not null,
    sha256 text not null,
    added_at timestamptz not null,
    unique (image_id, name)
);

-- In pieces, so that no statement carries a whole package.
create table image_file_pieces (
    file_id bigint not null references image_files on delete cascade,
    position integer not null,
    content bytea not null,
    primary key (file_id, position)
);
alter table image_file_pieces alter content set storage external; -- packages are compressed already

alter table plans
    drop constraint plans_name_key,
    add hourly_price bigint not null default 0 check (hourly_price >= 0), -- of one node
    add terms integer[] not null default '{}', -- in months
    add retired_at timestamptz;
create unique index plans_by_name on plans (name) where retired_at is null;

alter table volumes
    -- On a pool site: what `mount -t` takes or, without a type, a path that is already on the machines.
    add mount_type text,
    add source text,
    add mount_options text,
    add owner_id bigint references projects, -- the project whose admin made it; null for an operator's
    add health text not null default 'unchecked' check (health in ('unchecked', 'healthy', 'unhealthy')),
    add health_cause text,
    add checked_at timestamptz,
    add checked_on text, -- the machine
    add size_bytes bigint,
    add used_bytes bigint,
    -- A check answers the requests that were made before it began.
    add checks_requested bigint not null default 1,
    add checks_answered bigint not null default 0;
