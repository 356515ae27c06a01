-- What the last check found root on a machine to be on the volume. Null where it did not look.
alter table volumes add root_rights text check (root_rights in ('root', 'squashed', 'shut-out'));
