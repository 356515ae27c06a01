-- An incident is told through the alert of its worker.

alter table alerts
    add incident_id bigint references incidents on delete set null,
    add needs text[] not null default '{}'; -- what a person is needed for; a further one is news
create index on alerts (incident_id) where incident_id is not null;

-- So that one which is over before the rules are next evaluated is told all the same, and once.
create table incidents_told (
    incident_id bigint not null references incidents on delete cascade,
    rule_id bigint not null references alert_rules on delete cascade,
    is_over boolean not null, -- its end was told too
    held text[] not null,     -- the jobs that were held by then
    primary key (incident_id, rule_id)
);
create index incident_jobs_held on incident_jobs (incident_id) where fate = 'held';

-- Those that the breaker halted share one alert, also once they are approved.
alter table incidents add was_halted boolean not null default false;
create index on incidents (cluster_id, resolved_at);

create function note_halting() returns trigger language plpgsql as $$
begin
    new.was_halted = true;
    return new;
end $$;

create trigger halting before insert or update of state on incidents
    for each row when (new.state = 'halted') execute function note_halting();
