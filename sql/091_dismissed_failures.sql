alter table operations add dismissed_by bigint[] not null default '{}'; -- the users who have closed its failure's banner
