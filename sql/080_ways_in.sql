-- What lets a person in beside their role, and how its end reaches the login nodes.

alter table password_links add made_by bigint references users; -- null for the command line

-- Its owner's groups took their role away, but it was the cluster's last key and nobody could be asked.
alter table cluster_ssh_keys add awaits_decision boolean not null default false;

-- 1 is a viewer, 2 a researcher, and 3 an admin or operator. The project 0 is the installation.
create view standings as
    select u.id as user_id, r.project_id, array_position('{viewer,researcher,admin}', r.effective_role) as rank
    from users u join project_roles r on r.user_id = u.id where u.disabled_at is null and not u.is_operator
    union all
    select u.id, p.id, 3 from users u, (select id from projects union all select 0) p
    where u.disabled_at is null and u.is_operator;

-- A member is a person's if it is linked to them, or to nobody and has no key but theirs. `needs` is the rank that the
-- way goes with.
create view ways_in as
    with live as (select id, project_id from clusters where status not in ('terminated', 'deleted')),
    pasted as (
        select m.id as member_id, k.id as key_id, k.owner_id from members m join live c on c.id = m.cluster_id
        cross join unnest(m.keys) line
        left join ssh_keys k on k.project_id = c.project_id and split_part(k.public_key, ' ', 2) = split_part(line, ' ', 2)),
    owned as (
        select m.id, m.cluster_id, c.project_id, m.access, m.sudo, coalesce(m.user_id, sole.owner_id) as user_id
        from members m join live c on c.id = m.cluster_id left join (
            select member_id, min(owner_id) as owner_id from pasted group by member_id
            having count(owner_id) = count(*) and min(owner_id) = max(owner_id)) sole on sole.member_id = m.id)
    select 'root_key' as kind, 3 as needs, k.owner_id as user_id, c.project_id, c.id as cluster_id, k.id as key_id,
        null::bigint as member_id, null::bigint as invitee_id, ck.awaits_decision
    from cluster_ssh_keys ck join live c on c.id = ck.cluster_id join ssh_keys k on k.id = ck.key_id
    union all
    select 'member', 2, user_id, project_id, cluster_id, null, id, null, false from owned
    where access = 'active' and user_id is not null
    union all
    select 'sudo', 3, user_id, project_id, cluster_id, null, id, null, false from owned
    where access = 'active' and user_id is not null and sudo
    union all
    select 'pasted_key', 2, p.owner_id, o.project_id, o.cluster_id, p.key_id, o.id, null, false
    from pasted p join owned o on o.id = p.member_id where p.owner_id is not null and p.owner_id is distinct from o.user_id
    union all
    select 'link', 3, l.made_by, coalesce(u.invited_to, 0), null, null, null, u.id, false
    from password_links l join users u on u.id = l.user_id where l.made_by <> u.id and l.expires_at > now();

-- What a login node must shut, whatever else its cluster is doing. A row goes once that is done for good.
create table lockouts (
    id bigint generated always as identity primary key,
    cluster_id bigint not null references clusters on delete cascade,
    login text not null,
    kind text not null check (kind in ('account', 'sudo', 'key')),
    public_key text check ((kind = 'key') = (public_key is not null)),
    description text not null,
    created_at timestamptz not null default clock_timestamp(),
    is_applied boolean not null default false,
    fault text
);
