alter table images
    add sources jsonb not null default '[]', -- apt repositories, each with its signing key
    add opt_in boolean not null default false; -- never a default
