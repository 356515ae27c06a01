-- The project whose admins hold this person's first link. Null once it is used, or an operator has replaced it.
alter table users add invited_to bigint references projects;

create index on api_tokens (user_id);
create index on project_roles (project_id);

-- The first rises with every change to the cluster's rules. The second is the newest that its login node has.
alter table clusters
    add rules_wanted bigint not null default 0,
    add rules_applied bigint not null default 0;

create unique index security_rules_once on security_rules (group_id, protocol, first_port, last_port, source);
