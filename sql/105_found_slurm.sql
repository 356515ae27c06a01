-- Package sources move, so the Slurm that an image brings may not be the one that it declares.
alter table images add found_slurm jsonb not null default '{}'; -- for each provider, the version that was found last
alter table nodes add found_slurm text;
