-- What a worker's own health checks last said. Null where it has none.
alter table node_readings add own_checks jsonb;

-- Workers whose kit is older than the checks. Until each has them, slurm.conf cannot name their prolog: a worker that
-- lacks a prolog is drained, and its job held.
create table workers_without_checks (node_id bigint primary key references nodes on delete cascade);
insert into workers_without_checks select id from nodes where is_worker and released_at is null and ssh_route is not null;
