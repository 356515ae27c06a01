-- When a worker was out of reach while others came or went. Until it is told, its firewall has the old addresses.
alter table nodes add missed_peers_at timestamptz;
create index nodes_that_missed_peers on nodes (cluster_id) where missed_peers_at is not null;

-- A reboot is for one machine, and not for whichever has the worker's name by then.
update operations o set parameters = parameters || jsonb_build_object('node_id', n.id) from nodes n
where o.kind = 'reboot-node' and n.cluster_id = o.cluster_id and n.name = o.parameters ->> 'node' and n.removal is null;
