-- What a job gets that asks for no memory or CPUs, from the workers' real hardware. Null where it is the plan's.
alter table clusters
    add column memory_per_cpu bigint,
    add column cpus_per_gpu integer;

-- Containers need Slurm 23.11. The clusters that exist keep them on any release, since root may have installed a runtime.
alter table clusters add column had_containers boolean not null default true;
alter table clusters alter column had_containers set default false;
