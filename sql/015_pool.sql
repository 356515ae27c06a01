-- What clusters on registered machines need beyond local ones.

alter table clusters add confines_jobs boolean; -- by cgroups; null until the cluster has its machines

-- As the node reported them.
alter table nodes
    add other_addresses inet[] not null default '{}',
    add gpu_numbers integer[] not null default '{}'; -- N of each /dev/nvidiaN

-- The newest cleaning, reboot, power-cycle or reimage.
alter table machines add work_id bigint references operations;
