// The machines of a cluster.
#pragma once

#include "base/context.h"

enum {
    NODE_CONTROLLER = 1U,
    NODE_LOGIN = 2U,
    NODE_WORKER = 4U,
    NODE_ANY = 7U
};

typedef struct {
    Id id;
    const char *name;
    unsigned roles;
    const char *address;   // NULL until acquired
    const char *ssh_route; // JSON that the runner keeps; NULL until acquired
    Time joined_at;
    Time released_at;
} Node;

typedef LIST_OF(Node) NodeList;

// Adds "controller", "login" and "worker-1" to "worker-N". At a pool site each gets its machine, or the field "plan"
// fails; where just one service machine is free, "controller" is the login node too.
bool nodes_add_for_new_cluster(Context *ctx, Id cluster_id, int workers);

// In the order in which they were added; released ones too.
NodeList nodes_of_cluster(Context *ctx, Id cluster_id);
