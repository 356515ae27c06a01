-- What a version brings to a cluster's volume: container images as NAME=REFERENCE, and a batch script that uses them.
alter table images add containers text[] not null default '{}', add example text;
