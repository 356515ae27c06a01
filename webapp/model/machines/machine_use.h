// How machines pass to clusters and back. Two clusters never get the same one, and none gets one that is kept for
// another project.
#pragma once

#include "model/machines/machine.h"

// How many free machines could be the cluster's workers, or else its other nodes; -1 unless it is at a pool site.
// Like the next two, it keeps others from taking machines until the transaction ends.
int64_t machines_free_for(Context *ctx, Id cluster_id, bool workers);

// Gives each of the cluster's nodes that is not released and has no machine a free one that runs the image's operating
// system: workers one of the plan, the others a service machine. Fails `field` where there are too few. At a site that
// makes machines on demand it does nothing.
bool machines_assign(Context *ctx, Id cluster_id, const char *field);

// Holds the node's machine for cleaning and gives the node a free one; the node forgets its address and facts. NULL,
// without failing or changing anything, where none is free.
Machine *machine_swap(Context *ctx, Id node_id, const char *reason);

// The machine leaves its node, if it has one, and nothing of Drover's is left on it. It is free again, unless it is in
// maintenance or failed its last preflight.
bool machine_mark_clean(Context *ctx, Id machine_id);

// The machine leaves its node, if it has one, and no cluster gets it until it is marked clean.
bool machine_hold(Context *ctx, Id machine_id, const char *reason);

// The machine has been held without a cleaning, because it did not answer.
bool machine_note_missed_release(Context *ctx, Id machine_id, Id cluster_id);
