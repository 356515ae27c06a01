-- What the runner keeps between steps, so that another can take over at any point.

alter table operations
    add claimant integer, -- the Postgres backend of the runner that holds the claim
    add interruptions integer not null default 0, -- claims lost since the last step that finished
    add resume_after timestamptz; -- keeps an operation that crashes from doing so in a tight loop

-- From the provider, for the nodes' firewalls.
alter table clusters
    add console_sources cidr[] not null default '{}',
    add gateway_sources cidr[] not null default '{}';

-- As the node reported them.
alter table nodes
    add hostname text,
    add hardware text;
