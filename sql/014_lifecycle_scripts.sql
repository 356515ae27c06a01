-- The script that runs once on every node of a cluster. It outlives Terminate, for clones, and goes at Delete.

create table lifecycle_scripts (
    cluster_id bigint primary key references clusters,
    sealed_text text not null,
    -- A node keeps this once the script has succeeded there. It is random because machines serve many clusters.
    mark text not null
);
