-- How many workers a plan has in all, and how many of them anybody may take.

create view plan_capacity as
    select id as plan_id, coalesce(node_limit, 0)::bigint as nodes from plans;

create view plan_inventory as
    select plan_id, greatest(0, nodes - (
        select coalesce(sum(workers), 0) from clusters c
        where c.plan_id = capacity.plan_id and c.status not in ('terminated', 'deleted'))) as free_nodes
    from plan_capacity capacity;
