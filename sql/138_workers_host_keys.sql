-- The SSH host key that all of a cluster's workers show to members, so that it outlives any one of them.
create table workers_host_keys (
    cluster_id bigint primary key references clusters,
    fingerprint text not null,
    sealed_key text not null
);
