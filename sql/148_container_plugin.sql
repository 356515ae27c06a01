-- Drover's own plugin for --container-image. A node withholds the option until every node can serve it.
alter table node_runtimes
    add column has_plugin boolean not null default false,
    add column is_withheld boolean not null default false;
