-- MIG slices: how Slurm is told of them, what each node last said of them, and which jobs hold them.

alter table nodes add slice_layout text not null default ''; -- see templates/node/kit/slices.sh

create table gpu_slices (
    node_id bigint not null references nodes,
    gpu integer not null,
    instance integer not null,
    compute integer not null,
    slurm_index integer, -- null where Slurm has not been given this slice
    profile text not null,
    uuid text,
    activity integer,
    memory_used_mib integer,
    memory_total_mib integer,
    primary key (node_id, gpu, instance, compute)
) with (fillfactor = 50);

-- From here on a slice counts among a node's GPUs, as it does in Slurm's limits and accounting.
update slurm_nodes set gpus = gpus + mig_slices where mig_slices > 0;

-- `gpus` are nvidia-smi's numbers of the GPUs that a job has, whole or in part, and `whole_gpus` those of the first
-- kind. `slices` are Slurm's numbers. `devices` counts all that it holds there, also what the node no longer reports.
create or replace view job_placements as
    select j.cluster_id, node, j.id as job_id, j.name, j.user_name, j.started_at,
        held.gpus, held.whole_gpus, held.slices, jsonb_array_length(j.gpu_indices -> node) as devices
    from live_jobs j cross join unnest(j.nodes) node left join lateral (
        select array_agg(distinct gpu order by gpu) filter (where gpu is not null) as gpus,
            array_agg(gpu order by gpu) filter (where gpu is not null and not is_slice) as whole_gpus,
            array_agg(place order by place) filter (where is_slice) as slices
        from (select place::integer, s.gpu is not null as is_slice,
                coalesce(s.gpu, (
                    select g.index from gpus g where g.node_id = n.id and g.slurm_index = place::integer
                        and (n.slice_layout = '' or split_part(n.slice_layout, ' ', g.slurm_index + 1) like 'whole:%'
                            and not exists (select from gpu_slices where (node_id, gpu) = (n.id, g.index)))
                    order by g.present desc limit 1),
                    case when coalesce(n.slice_layout, '') = '' then place::integer end) as gpu
            from jsonb_array_elements_text(j.gpu_indices -> node) place
            left join nodes n on n.cluster_id = j.cluster_id and n.name = node and n.released_at is null
            left join gpu_slices s on s.node_id = n.id and s.slurm_index = place::integer) each_one) held on true
    where j.ended_at is null
        and j.state in ('RUNNING', 'SUSPENDED', 'CONFIGURING', 'COMPLETING', 'STOPPED', 'SIGNALING', 'RESIZING');
