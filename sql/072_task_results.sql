alter table tasks
    add about jsonb, -- what its caller wants back with it, and the script has no use for
    add result json; -- what the runner has made of the script's output
