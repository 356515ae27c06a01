-- The setting `operator_ranges` as it was when a runner last started. At most one row.
create table operator_ranges_seen (
    is_only boolean primary key default true check (is_only),
    ranges text[] not null
);
