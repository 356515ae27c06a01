-- What it takes to find the files that a job really wrote, to tell its run time, and to know which controls Slurm takes.

alter table finished_jobs
    add error_pattern text, -- null where errors go with the output, or where it is not known
    add batch_host text, -- the node that runs its script, which need not be the first by name
    add submitted_name text, -- these two are set only once it has been renamed
    add name_at_start text,
    add run_seconds bigint, -- by Slurm's clock, where that stands still: the job is suspended or has ended
    add suspended_seconds bigint not null default 0; -- so far, where the clock runs
alter table live_jobs
    add error_pattern text, add batch_host text, add submitted_name text, add name_at_start text,
    add run_seconds bigint, add suspended_seconds bigint not null default 0,
    add no_requeue boolean not null default false,
    add is_preempted boolean not null default false;

-- A job's files keep the name that it had at its start, or on Slurm 22.05 at its submission.
create function note_former_names() returns trigger language plpgsql as $$
begin
    new.submitted_name := coalesce(old.submitted_name, old.name);
    new.name_at_start := case when new.started_at is null then new.name else coalesce(old.name_at_start, old.name) end;
    return new;
end $$;

create trigger note_former_names before update on live_jobs
    for each row when (old.name <> new.name) execute function note_former_names();
