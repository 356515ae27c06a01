-- Who is looking at which cluster. It sets the collector's pace, and is worth nothing after a crash.
create unlogged table cluster_viewers (
    cluster_id bigint primary key references clusters,
    viewed_until timestamptz not null,
    refresh_asked_at timestamptz
);
