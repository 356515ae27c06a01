-- What preflight found about the files that a machine keeps for others, which reimaging would erase.
alter table machines
    -- Its addresses, and those servers of volumes that it resolves to one of them.
    add own_names text[] not null default '{}',
    add exports text[] not null default '{}',
    -- The folders of volumes that it was asked about, and those of them that it lacks, or mounts from a file server.
    add asked_folders text[] not null default '{}',
    add foreign_folders text[] not null default '{}';
