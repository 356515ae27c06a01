-- Changing a running cluster.

alter table operations add shielded boolean not null default false; -- Cancel is put off until it next waits
alter table operation_steps add note text; -- what it waits for, or what it chose

-- A removed worker keeps its row for its readings and logs, and its name is free for another.
alter table nodes
    add removal text check (removal in ('leaving', 'gone')), -- leaving: its machine, or Slurm, has yet to let go
    add old_image_id bigint references images, -- set until Update Image has finished with this node
    add kept_reason text, -- a person's drain, on its way to the machine that replaces the drained one
    drop constraint nodes_cluster_id_name_key;
create unique index nodes_by_name on nodes (cluster_id, name) where removal is null;
create index on nodes (cluster_id);
