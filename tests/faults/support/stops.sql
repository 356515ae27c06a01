-- Holds a runner at chosen points, from inside the test's own database. A point is "KIND STEP MOMENT":
--
--   KIND STEP start  before the step's work
--   KIND STEP end    after its work, before its success is stored
--   KIND - finish    after all steps, before the operation's outcome is stored
--   KIND - request   in the request that asks for the operation
--   incident - step  before any step of an incident is stored, unless its text is among the passed ones

-- A held statement must notice that its client was killed.
alter database drover set client_connection_check_interval = '20ms';

create schema faults;
create table faults.stops (point text primary key);

create function faults.hold(here text) returns void language plpgsql as $$
begin
    while exists (select from faults.stops where point = here) loop
        perform set_config('application_name', 'held at ' || here, true), pg_sleep(0.03);
    end loop;
end $$;

create function faults.hold_step() returns trigger language plpgsql as $$
begin
    perform faults.hold(concat_ws(' ', kind, new.name, tg_argv[0])) from operations where id = new.operation_id;
    return null;
end $$;

create function faults.hold_operation() returns trigger language plpgsql as $$
begin
    perform faults.hold(concat_ws(' ', new.kind, '-', tg_argv[0]));
    return null;
end $$;

create trigger hold_start after update of started_at on operation_steps
    for each row execute function faults.hold_step('start');
create trigger hold_end after update of state on operation_steps
    for each row when (new.state = 'succeeded') execute function faults.hold_step('end');
create trigger hold_finish after update of finished_at on operations
    for each row execute function faults.hold_operation('finish');
create trigger hold_request after insert on operations
    for each row execute function faults.hold_operation('request');

create table faults.passed_steps (digest text primary key);

create function faults.hold_incident() returns trigger language plpgsql as $$
begin
    while exists (select from faults.stops where point = 'incident - step')
        and not exists (select from faults.passed_steps where digest = md5(new.text)) loop
        perform set_config('application_name', 'held at step ' || md5(new.text), true), pg_sleep(0.03);
    end loop;
    return null;
end $$;

create trigger hold_incident after insert on incident_steps for each row execute function faults.hold_incident();

create view faults.held_steps as
    select right(application_name, 32) as digest from pg_stat_activity where application_name like 'held at step %';

create view faults.reached as
    select point from faults.stops join pg_stat_activity on application_name = 'held at ' || point;

-- The point at which the operation is held next, or else the first of these states that it comes to.
create function faults.await(operation bigint, states text[]) returns text language plpgsql as $$
declare
    news text;
begin
    loop
        perform pg_stat_clear_snapshot();
        select coalesce((select min(point) from faults.reached), case when state = any(states) then state end)
            into news from operations where id = operation;
        exit when news is not null;
        perform pg_sleep(0.05);
    end loop;
    return news;
end $$;

create function faults.await_no_runner() returns void language plpgsql as $$
begin
    while exists (select from pg_stat_activity where application_name ~ '^(drover-runner|held at )') loop
        perform pg_sleep(0.02), pg_stat_clear_snapshot();
    end loop;
end $$;
