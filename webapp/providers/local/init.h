// A node's first process, from the moment it has its namespaces until it becomes s6-svscan.
#pragma once

#include "providers/local/record.h"

// The abstract socket, in the node's network, on which sshd says that it listens.
#define READY_SOCKET "drover-ready"

// The contents of the files that a node gets at each boot, read while the host's are still in reach.
bool init_read_files(Context *ctx, TextList *contents);

// Makes the working directory the root, and leaves the host's files behind. Returns only to fail.
bool init_run(Context *ctx, const LocalCluster *cluster, const LocalNode *node, TextList contents);
