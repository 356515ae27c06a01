// Which rules for port 22 can be of any use to a login node, by the addresses that it has.
#pragma once

#include "model/catalog/site.h"
#include "model/network/security_rule.h"

typedef struct {
    bool is_local; // it answers on IPv4 loopback addresses, to the console's host alone
    bool has_ipv4;
    bool has_ipv6;
} Reach;

// For a cluster that has no address yet: all that it may get at the site.
Reach reach_of_site(Context *ctx, Id site_id);

// As it will be once the changes of addresses that are under way have ended.
Reach reach_of_cluster(Context *ctx, Id cluster_id);

bool reach_admits_ssh(Arena *arena, Reach reach, const SecurityRule *rule);

// What a rule's source must be, to end a sentence: "an IPv4 source".
const char *reach_source_needed(Reach reach);
