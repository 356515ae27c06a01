-- A job that a signal has paused still holds its nodes, as does one in the moment of a signal or a resize.
create or replace view job_placements as
    select j.cluster_id, node, j.id as job_id, j.name, j.user_name, j.started_at,
        case when j.gpu_indices ? node
            then array(select jsonb_array_elements_text(j.gpu_indices -> node)::integer) end as gpus
    from live_jobs j, unnest(j.nodes) node
    where j.ended_at is null
        and j.state in ('RUNNING', 'SUSPENDED', 'CONFIGURING', 'COMPLETING', 'STOPPED', 'SIGNALING', 'RESIZING');
