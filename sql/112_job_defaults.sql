-- What a job gets that asks for no memory or CPUs, from the workers' real hardware. Null where it is the plan's.
alter table clusters
    add column memory_per_cpu bigint,
    add column cpus_per_gpu integer;

-- Containers need Slurm 23.11. A cluster that has them on an older one keeps them.
alter table clusters add column had_containers boolean not null default false;
update clusters set had_containers = true
where id in (select cluster_id from nodes n join node_runtimes r on r.node_id = n.id where r.crun is not null);
