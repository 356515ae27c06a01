-- What preflight found about the files that a machine keeps for others, which reimaging would erase.
alter table machines
    -- Its addresses, and those servers of volumes that it resolves to one of them.
    add own_names text[],
    add exports text[],
    -- The folders of volumes that it was asked about, and those of them that it lacks, or mounts from a file server.
    add asked_folders text[],
    add foreign_folders text[];

-- Apart, since Postgres 17 adds no column with a default to a table whose rows a function takes.
update machines set own_names = '{}', exports = '{}', asked_folders = '{}', foreign_folders = '{}';
alter table machines
    alter own_names set default '{}', alter own_names set not null,
    alter exports set default '{}', alter exports set not null,
    alter asked_folders set default '{}', alter asked_folders set not null,
    alter foreign_folders set default '{}', alter foreign_folders set not null;
