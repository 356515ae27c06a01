-- What it takes to find the files that a job really wrote.

alter table finished_jobs add error_pattern text, add batch_host text, add submitted_name text, add name_at_start text;
alter table live_jobs
    add error_pattern text, -- null where errors go with the output, or where it is not known
    add batch_host text, -- the node that runs its script, which need not be the first by name
    add submitted_name text, -- only where a pattern has %x
    add name_at_start text; -- only once it has been renamed

-- A job's files keep the name that it had when it started.
create function note_name_at_start() returns trigger language plpgsql as $$
begin
    new.name_at_start := case when new.started_at is null then new.name else coalesce(old.name_at_start, old.name) end;
    return new;
end $$;

create trigger note_name_at_start before update on live_jobs
    for each row when (old.name <> new.name) execute function note_name_at_start();
