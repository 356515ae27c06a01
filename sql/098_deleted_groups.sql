-- A deleted group's gid, and so its files, go to a new group of the same name only on request.
update unix_ids i set was_removed = true where is_group and (
    not exists (select from member_groups where gid = i.id)
    or (select action from audit_log where project_id = i.project_id and split_part(subject, '/', 2) = i.name
        and action in ('group.create', 'group.delete') order by id desc limit 1) = 'group.delete');
