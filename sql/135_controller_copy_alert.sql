create function add_controller_copy_rule(bigint) returns void language sql as $$
    insert into alert_rules (project_id, name, signal, duration_minutes)
        values ($1, 'controller-copy', 'copy_stale', 5) on conflict do nothing
$$;

create function give_project_controller_copy_rule() returns trigger language plpgsql as $$
begin
    perform add_controller_copy_rule(new.id);
    return new;
end $$;

create trigger controller_copy_rule after insert on projects
    for each row execute function give_project_controller_copy_rule();
select add_controller_copy_rule(id) from projects;
