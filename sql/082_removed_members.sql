-- A removed member's uid, and so their files, go to a new member of the same name only on request.
alter table unix_ids
    add was_removed boolean not null default false,
    add has_numbered_home boolean not null default false; -- an earlier member of this name has home/NAME

update unix_ids i set was_removed = true where not is_group and (
    not exists (select from members where uid = i.id and access <> 'removing')
    or (select action from audit_log where project_id = i.project_id and split_part(subject, '/', 2) = i.name
        and action in ('member.create', 'member.enable', 'member.remove') order by id desc limit 1) = 'member.remove');

-- Another pass stops the scrontab entries of members who are shut out already.
update clusters set members_wanted = members_wanted + 1
    where status = 'running' and id in (select cluster_id from members where access <> 'active');
