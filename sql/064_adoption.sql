-- What root sets with sacctmgr is kept, and a restored console adopts what was made since its backup.

alter table member_groups
    -- When an admin last changed the weight, the GPU cap, the job cap and the time limit, in milliseconds since 1970.
    add changed_at bigint[] not null default '{0,0,0,0}',
    add newest_sent bigint not null default 0, -- of those times
    add found text, -- the four, as the controller then reported them
    add found_at timestamptz;
update member_groups g set changed_at = '{1,1,1,1}' from clusters c
where c.id = g.cluster_id and g.wanted > c.groups_applied;

-- What Drover had set for a member before the controller kept notes of it.
alter table members
    add earlier_default text,
    add earlier_open text[] not null default '{}';
update members m set (earlier_default, earlier_open) = (
    select coalesce(names[1], 'members'), case when m.access = 'active' then coalesce(names, '{members}') else '{}' end
    from (select array_agg(g.name order by gm.position) from group_memberships gm
        join member_groups g on g.id = gm.group_id where gm.member_id = m.id) accounts (names))
where wanted <= applied;

-- A cluster has a row from a restore until its record is known to match its nodes. Meanwhile it takes no change.
create table restore_checks (
    cluster_id bigint primary key references clusters,
    last_fence bigint not null, -- a node that has seen a higher claim was changed since the backup
    has_members boolean not null default false -- they match, and so can be changed
);

-- A check that is still to end, or whose failure nobody has acted on.
insert into restore_checks (cluster_id, last_fence)
select distinct on (o.cluster_id) o.cluster_id, (o.parameters ->> 'last_fence')::bigint
from operations o join clusters c on c.id = o.cluster_id
where c.status = 'running' and o.kind = 'recover' and (o.finished_at is null
    or o.state = 'failed' and o.id = (select max(id) from operations where cluster_id = c.id))
order by o.cluster_id, o.id;
