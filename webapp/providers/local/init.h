// A node's first process, from the moment it has its namespaces until it becomes s6-svscan.
#pragma once

#include "providers/local/outbound_node.h"
#include "providers/local/record.h"

// The contents of the files that a node gets at each boot, read while the host's are still in reach.
bool init_read_files(Context *ctx, TextList *contents);

// Makes the working directory the root, and leaves the host's files behind. `ready` is a datagram socket, on which
// the node's sshd will say that it listens. Returns only to fail.
bool init_run(Context *ctx, const LocalCluster *cluster, const LocalNode *node, TextList contents,
              const NodeOutbound *outbound, int ready);
