// The machines of a cluster.
#pragma once

#include "base/context.h"

enum {
    NODE_CONTROLLER = 1U,
    NODE_LOGIN = 2U,
    NODE_WORKER = 4U,
    NODE_ANY = 7U
};

typedef enum {
    POWER_NO_SWITCH, // nobody can cut this machine's power
    POWER_IN_DOUBT,  // that failed, so whatever ran there may still run
    POWER_CYCLED,
    POWER_STAYS_OFF, // it is cut, and the machine will not boot
} PowerOutcome;

typedef struct {
    Id id;
    Id cluster_id; // a registered machine that is set up for another refuses scripts; 0 is for work on any
    const char *name;
    unsigned roles;
    const char *address;   // NULL until acquired
    const char *ssh_route; // JSON that the runner keeps; NULL until acquired
    Time joined_at;
    Time released_at;
    // 0 once it has the cluster's image. Else the one that it still has, or the cluster's while it is half changed.
    Id old_image_id;
    const char *kept_reason; // a person's drain, to be put back once this replacement has passed its test
} Node;

typedef LIST_OF(Node) NodeList;

// Adds "controller", "login" and "worker-1" to "worker-N". At a pool site each gets its machine, or the field "plan"
// fails; where just one service machine is free, "controller" is the login node too.
bool nodes_add_for_new_cluster(Context *ctx, Id cluster_id, int workers);

// The controller, the login node, and the workers by number. Also after the cluster has ended, but never a worker that
// was removed from it.
NodeList nodes_of_cluster(Context *ctx, Id cluster_id);

// Removed workers whose machines have yet to be given back.
NodeList nodes_leaving(Context *ctx, Id cluster_id);

TextList node_names(Arena *arena, NodeList nodes);

// NULL where none has the name.
const Node *node_named(NodeList nodes, const char *name);

// "worker-7": a name that Drover could have given to a worker.
bool node_is_worker_name(const char *name);
