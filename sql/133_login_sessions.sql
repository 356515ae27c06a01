-- The members who have something running on the login node, and root if it has a terminal there. Null is "no data".
alter table node_readings add people text[];
