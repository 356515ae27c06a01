-- A cluster's root can leave anything on a machine, so no other project gets it until it is reimaged.

alter table sites add projects_trust_each_other boolean not null default false;

alter table machines
    add used_by bigint[], -- the projects that have been root on it since its last reimaging; 0 is an unknown one
    add last_cluster bigint; -- the newest cluster that used_by has taken account of

-- Earlier use shows in the addresses of released nodes.
update machines m set used_by = array(
    select distinct c.project_id
    from nodes n join clusters c on c.id = n.cluster_id join plans p on p.id = c.plan_id
    where n.id = m.node_id or (
        p.site_id = m.site_id and n.address in (m.address, m.node_address, m.seen_address) and not exists (
            select from operations o where o.kind = 'reimage' and o.state = 'succeeded'
                and (o.id = m.work_id or o.title = 'Reimage ' || m.name) and o.finished_at > n.released_at)));

-- One that was released and never reimaged, but matches no node, has had another address. Any of the site's projects
-- may have used it.
update machines m set used_by = array(
    select distinct c.project_id from clusters c join plans p on p.id = c.plan_id where p.site_id = m.site_id)
where used_by = '{}'
    and exists (select from audit_log where action in ('machine.clean', 'machine.hold') and subject = m.name)
    and not exists (select from operations o where o.kind = 'reimage' and o.state = 'succeeded'
        and (o.id = m.work_id or o.title = 'Reimage ' || m.name));

update machines m set last_cluster = n.cluster_id from nodes n where n.id = m.node_id;
alter table machines alter used_by set default '{}', alter used_by set not null;

-- The projects that a machine is kept for. None: any project may have it. Several, or an unknown one: none may.
create view machine_keepers as
    select m.id as machine_id, case when s.projects_trust_each_other then '{}' else m.used_by end as kept_for
    from machines m join sites s on s.id = m.site_id;

-- When it was held because it did not answer. It is cleaned once it does.
alter table machines add missed_release_at timestamptz;
