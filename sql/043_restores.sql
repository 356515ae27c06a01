-- Each time that this database was put back from a backup.
create table restores (
    id bigint generated always as identity primary key,
    backup_taken_at timestamptz not null,
    -- Both are null until the data has been made safe to run with: see model/recovery.h.
    settled_at timestamptz,
    member_id_floor bigint -- members may have been given ids below it that the backup does not know
);
