-- An alert about a worker's GPUs is sent again when a further one breaks.

-- Recent Postgres does not alter a table whose row type is part of a parsed function body. A quoted body is not parsed.
create or replace function alert_silenced_until(alerts, timestamptz) returns timestamptz language sql stable as $$
    select max(s.until) from alert_silences s
    where s.rule_id = ($1).rule_id and s.cluster_id is not distinct from ($1).cluster_id
        and coalesce(s.subject = ($1).subject, true) and s.until > $2
$$;

alter table alerts
    add parts integer not null default 1, -- the most GPUs that it has been about
    add has_grown boolean not null default false; -- since its channels were last told

drop index alerts_untold;
create index alerts_untold on alerts (project_id)
    where fired_at is not null and (announced = (ended_at is not null) or has_grown);
