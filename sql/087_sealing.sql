-- Postgres has no key. The columns in this table still hold plain text, which the program seals as it starts.
create table unsealed_columns (name text primary key);

-- These often hold passwords.
alter table sites rename power_cycle_command to sealed_power_cycle_command;
alter table sites rename reimage_command to sealed_reimage_command;
alter table sites rename attach_command to sealed_attach_command;
alter table images rename setup_script to sealed_setup_script;
alter table volumes rename mount_options to sealed_mount_options;
insert into unsealed_columns values
    ('sites.sealed_power_cycle_command'), ('sites.sealed_reimage_command'), ('sites.sealed_attach_command'),
    ('images.sealed_setup_script'), ('volumes.sealed_mount_options');

-- The SSH key pair that is being replaced, for as long as a machine may know no other.
alter table console_key
    add old_public_key text,
    add sealed_old_private_key text;
