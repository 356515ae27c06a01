-- An alert about a worker's GPUs is sent again when a further one breaks.

alter table alerts
    add parts integer not null default 1, -- the most GPUs that it has been about
    add has_grown boolean not null default false; -- since its channels were last told

drop index alerts_untold;
create index alerts_untold on alerts (project_id)
    where fired_at is not null and (announced = (ended_at is not null) or has_grown);
