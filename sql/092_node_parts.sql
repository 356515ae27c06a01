-- What nodes have been seen to take, for the parts of a cluster that keep no such record of their own.
create table node_parts (
    node_id bigint not null references nodes on delete cascade,
    part text not null,
    has text, -- what it last confirmed
    is_certain boolean not null, -- false once it was sent something else, and has not confirmed that
    changed_at timestamptz not null default now(),
    primary key (node_id, part)
);

create function wanted_root_keys(cluster bigint) returns text language sql stable
    return (select coalesce(string_agg(k.public_key, e'\n' order by k.public_key), '')
            from cluster_ssh_keys ck join ssh_keys k on k.id = ck.key_id where ck.cluster_id = cluster);

-- What every node had before the update that is unfinished, if one is.
alter table clusters add earlier_image_id bigint references images on delete set null;

update clusters c set earlier_image_id = (select mode() within group (order by old_image_id) from nodes
    where cluster_id = c.id and removal is null and old_image_id <> c.image_id);

-- For clusters that exist, the operations tell how far each part has come.
create function pg_temp.last_success(cluster bigint, kinds text[]) returns timestamptz language sql
    return (select coalesce(max(started_at), '-infinity') from operations
            where cluster_id = cluster and kind = any(kinds) and state = 'succeeded');

insert into node_parts (node_id, part, has, is_certain)
select id, 'root-keys', case when is_certain then wanted_root_keys(cluster_id) end, is_certain
from (select n.id, n.cluster_id, not exists (
        select from operations where cluster_id = n.cluster_id and kind = 'update-ssh-keys' and state <> 'succeeded'
            and created_at > pg_temp.last_success(n.cluster_id, '{update-ssh-keys,reconfigure}')) as is_certain
    from nodes n where is_login and released_at is null) logins;

insert into node_parts (node_id, part, has, is_certain)
select n.id, 'lifecycle-script', l.mark, true from nodes n join lifecycle_scripts l using (cluster_id)
where n.released_at is null and exists (
    select from operations o join operation_steps s on s.operation_id = o.id
        join step_outputs p on p.operation_id = o.id and p.position = s.position
    where o.cluster_id = n.cluster_id and s.name = 'lifecycle' and p.node = n.name and p.exit_code = 0);

insert into node_parts (node_id, part, is_certain)
select n.id, 'slurm-conf', false from nodes n where n.is_controller and n.released_at is null and exists (
    select from operations o join operation_steps s on s.operation_id = o.id
    where o.cluster_id = n.cluster_id and o.kind = 'configure' and s.name = 'rollback' and s.state = 'failed'
        and o.finished_at > pg_temp.last_success(n.cluster_id, '{configure,reconfigure}'));

drop function pg_temp.last_success;
