// Booting and halting nodes, from among the keeper's namespaces. Each running node has a supervisor outside it, which
// mounted its disk and is the parent of its first process.
#pragma once

#include <sched.h>

#include "providers/local/outbound_node.h"
#include "providers/local/record.h"

enum {
    NODE_NAMESPACES =
        CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWCGROUP
};

// The node's first process, or 0 unless it has booted and still runs.
pid_t node_pid(Arena *arena, Id cluster_id, const char *name);

// Boots those that do not run, all at once, and waits for their sshd. Sets each one's `host_key` or `fault`.
void node_boot_all(Context *ctx, const LocalCluster *cluster, LocalNodeList nodes, const NodeOutbound *outbound);

// Returns when no process of theirs is left. Their services get `grace_ms` to end by themselves.
bool node_halt_all(Context *ctx, Id cluster_id, LocalNodeList nodes, int64_t grace_ms);

// Mounts or unmounts the volume on each node that runs. It stops at the first that fails, and names it.
bool node_set_volume_all(Context *ctx, const LocalCluster *cluster, const LocalVolume *volume, bool attached);

// For each node that runs. It goes on past one that fails, and names it.
bool node_set_outbound_all(Context *ctx, const LocalCluster *cluster, const NodeOutbound *outbound);
