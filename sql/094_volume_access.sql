-- Who may write to a volume, and what its folders were found to be.

alter table volumes
    add writers text default 'members' check (writers in ('members', 'group', 'root')),
    add writer_gid integer references unix_ids,
    add group_folders boolean not null default true,
    add access_revision bigint not null default 1, -- rises with each choice; 1 is the default, which nobody chose
    add access_applied bigint not null default 0,
    add check ((writers = 'group') = (writer_gid is not null));

-- Volumes that are in use already stay as they are until an admin chooses, and their writers are null.
update volumes set writers = null, group_folders = false, access_applied = 1 where kind <> 'dataset';

-- A dataset is writable where it is mounted for filling.
alter table cluster_volumes add is_for_filling boolean not null default false;
alter table mount_changes add is_for_filling boolean not null default false;

-- As a cluster's login node last reported them.
create table volume_folders (
    cluster_id bigint not null references clusters on delete cascade,
    volume_id bigint not null references volumes on delete cascade,
    gid integer not null, -- of the group whose folder it is; 0 for the common one
    name text not null, -- below the mount path; empty for the top of the volume
    writers text check (writers in ('members', 'group', 'root', 'owner')), -- null where it was not seen
    writer_gid bigint,
    fault text,
    access_revision bigint not null,
    read_at timestamptz not null,
    primary key (cluster_id, volume_id, gid)
);
create index on volume_folders (volume_id);
