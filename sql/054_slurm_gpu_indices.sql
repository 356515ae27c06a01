-- Slurm numbers a node's GPUs by their files in /dev, and nvidia-smi by their addresses. Drover shows nvidia-smi's.

alter table gpus add slurm_index integer; -- null where the node does not tell: the two are then taken to agree

create or replace view job_placements as
    select j.cluster_id, node, j.id as job_id, j.name, j.user_name, j.started_at,
        case when j.gpu_indices ? node then array(
            select coalesce((
                select g.index from nodes n join gpus g on g.node_id = n.id
                where n.cluster_id = j.cluster_id and n.name = node and g.slurm_index = held::integer
                order by g.present desc limit 1), held::integer)
            from jsonb_array_elements_text(j.gpu_indices -> node) held order by 1) end as gpus
    from live_jobs j, unnest(j.nodes) node
    where j.ended_at is null
        and j.state in ('RUNNING', 'SUSPENDED', 'CONFIGURING', 'COMPLETING', 'STOPPED', 'SIGNALING', 'RESIZING');
