// Whether a cluster's nodes have a way out, to what the host can reach. uplink.h carries their traffic, and
// outbound_node.h tells them of it. Nodes work without one, so no fault here keeps a node from booting.
#pragma once

#include "providers/local/record.h"

// Whether the setting `local_outbound` asks for it.
bool outbound_is_wanted(Context *ctx);

// Fails with what this host lacks for it, and how to get that.
bool outbound_check(Context *ctx);

// From anywhere on the host: the clusters whose uplink has ended without being told to.
ClusterIds outbound_find_dead(Context *ctx);

// The rest is for a holder of the cluster's lock, among the keeper's namespaces.

// Opens or closes it, as the setting and the host allow. Nodes that run are told of a change, or in any case.
void outbound_settle(Context *ctx, const LocalCluster *cluster, bool tells_in_any_case);

bool outbound_is_open(Context *ctx, Id cluster_id);
void outbound_close(Context *ctx, Id cluster_id);
