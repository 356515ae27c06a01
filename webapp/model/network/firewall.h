// How a change of rules reaches the live clusters, and how far it has come.
//
// Each change raises a number on the cluster. The operation "firewall" reads that number, then the rules, and records
// the number once the login node has them. So a cluster never shows as applied what it has not been sent.
#pragma once

#include "base/context.h"

typedef enum {
    FIREWALL_UNOPENED, // creation has not opened the login node yet, and will do so with the newest rules
    FIREWALL_APPLYING,
    FIREWALL_APPLIED,
    FIREWALL_FAILED,
} FirewallState;

typedef struct {
    Id cluster_id;
    const char *cluster;
    bool is_local; // its ports are published on the console's host
    FirewallState state;
    Id operation_id;   // the newest that concerns its rules; 0 for none
    const char *error; // of that operation
} Firewall;

typedef LIST_OF(Firewall) FirewallList;

// "unopened", "applying", "applied", "failed".
const char *firewall_state_name(FirewallState state);

// Of the live clusters that use the group, by name.
FirewallList firewall_list(Context *ctx, Id group_id);
Firewall firewall_of_cluster(Context *ctx, Id cluster_id);

// Locks those clusters, and sees to it that an operation which has yet to read the rules is queued for each. Call it
// in the transaction that changes the rules.
bool firewall_change(Context *ctx, Id group_id);

// The same for one cluster. Gives the operation.
Id firewall_change_cluster(Context *ctx, Id project_id, Id cluster_id);

// For the runner, before it reads the rules and after it has applied them.
int64_t firewall_wanted(Context *ctx, Id cluster_id);
bool firewall_set_applied(Context *ctx, Id cluster_id, int64_t wanted);

// Sends the rules to every live cluster if the setting `operator_ranges` has changed since the last call.
bool firewall_follow_settings(Context *ctx);

// Of the cluster's site, as they are now.
TextList firewall_trusted_ranges(Context *ctx, Id cluster_id);

// Sends the rules to the live clusters of each site whose trusted ranges have changed since the last call.
bool firewall_follow_sites(Context *ctx);

// Whether the trusted ranges have changed, which concerns every node. Ask after `firewall_wanted`, whose number is
// recorded once the nodes have been sent them.
bool firewall_ranges_are_due(Context *ctx, Id cluster_id);
bool firewall_set_ranges_sent(Context *ctx, Id cluster_id, int64_t wanted);

// Queues the rules that were stored while the cluster took no change.
bool firewall_catch_up(Context *ctx, Id cluster_id);
