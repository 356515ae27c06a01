-- Added to a test's own database, so that a status which lasts a second can be looked at.
create table held_step as select ''::text as name;

create function wait_while_held() returns trigger language plpgsql as $$
begin
    while exists (select from held_step where name = new.name) loop
        perform pg_sleep(0.05);
    end loop;
    return new;
end $$;

create trigger hold before update on operation_steps
    for each row when (new.state = 'running') execute function wait_while_held();
