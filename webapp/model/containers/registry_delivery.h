// Which nodes have their project's registries as they are now, and the operation "registries" for those that do not.
#pragma once

#include "model/nodes/node_part.h"

#define PART_REGISTRIES "registries" // what wanted_registries() gave; a node without a record has none

// SQL: the node `n` of the cluster `c` pulls images, has been prepared, and may not have what is wanted.
#define LACKS_REGISTRIES                                                                                               \
    "(n.is_login or n.is_worker) and n.hostname is not null and n.removal is null and n.released_at is null"           \
    " and wanted_registries(c.project_id) is distinct from (select case when is_certain then has else '' end"          \
    "  from node_parts where node_id = n.id and part = '" PART_REGISTRIES "')"

// Read it before the entries themselves, so that a change in between shows as one that is still to be sent.
NodePart registries_part(Context *ctx, Id project_id);

// False where the project has none, and no node of the cluster may still have any.
bool registries_are_used(Context *ctx, Id cluster_id);

// The names of the nodes that lack them; with `only_answering`, less the workers that are known to be silent.
TextList registries_lacking_nodes(Context *ctx, Id cluster_id, bool only_answering);

// In the transaction that changes an entry. Work that is asked for afterwards, such as an import, finds it on the
// nodes.
bool registries_queue_for_project(Context *ctx, Id project_id);

// For the runner, every few seconds: queues it for the nodes that missed a change and answer again.
bool registries_follow_up(Context *ctx);

typedef struct {
    const char *cluster;
    TextList lacking; // names of nodes
    bool under_way;
} RegistryDelivery;

typedef LIST_OF(RegistryDelivery) RegistryDeliveryList;

// For each running cluster of the project, by name.
RegistryDeliveryList registry_deliveries(Context *ctx, Id project_id);
