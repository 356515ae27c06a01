// Asking for work on local nodes, which are namespaces on the console's own host. docs/operator/local-provider.md has
// the whole picture.
#pragma once

#include "base/process.h"
#include "providers/local/record.h"
#include "remote/ssh.h"

// `action` names a row of the table in work.c. The answer replaces the request, also where the action failed for some
// of its nodes. A request with a fence below the highest that its cluster has seen is refused.
bool local_call(Context *ctx, const char *action, LocalCluster *request);

// The same for "release" and "release_all". Where no node ever ran there is nothing to take back, and the host may be
// one that cannot run a keeper.
bool local_take_back(Context *ctx, const char *action, LocalCluster *request);

// Gives a `drover local` command its environment and time limit. Fails where local nodes are turned off.
bool local_prepare_process(Context *ctx, Process *process);

SshRoute local_route_to(Context *ctx, Id cluster_id, const LocalNode *node);

// Boots the nodes at a runner's start, and later if their keeper has died. Those that were stopped on purpose stay so.
bool local_revive(Context *ctx, bool is_start);

typedef enum {
    LOCAL_ON,   // boots the node from its disk, unless it runs
    LOCAL_OFF,  // ends all its processes at once, with no warning
    LOCAL_LOST, // and also destroys its disks
} LocalPower;

bool local_set_power(Context *ctx, Id cluster_id, const char *node, LocalPower power);

// `drover local ...`, where argv[0] is "local". Gives the exit code; the caller prints the context's failure.
int local_command(Context *ctx, int argc, char **argv);
