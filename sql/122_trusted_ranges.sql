-- The operator's own hosts, which the firewall of a site's machines lets in, and what of them is on its way to clusters.
alter table sites
    add trusted_ranges text[],
    add trusted_ranges_queued text[];

-- The number in rules_wanted that last changed the trusted ranges, until every node has been sent them.
alter table clusters add ranges_wanted bigint;
