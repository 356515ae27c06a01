-- What a node found when it was last set up. Null for one that has not been asked yet.
alter table nodes
    add column loads_pmix boolean,
    add column has_mpirun boolean;
