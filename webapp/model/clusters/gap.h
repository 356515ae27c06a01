// Where a running cluster's nodes do not have what is wanted. Every page and call that says "partly applied" asks here.
#pragma once

#include "model/clusters/cluster.h"

typedef struct {
    const char *name;
    const char *has; // in a few words; NULL where that is not known
} GapNode;

typedef struct {
    const char *part;    // one of GAP_PARTS
    const char *title;   // "Image"
    const char *label;   // "Partly updated"
    const char *wanted;  // may be NULL
    TextList lines;      // what is wanted, and then each group of nodes with what it has
    const char *summary; // those, joined
    const char *advice;
    const char *action; // that mends it; may be NULL
    bool under_way;     // an unfinished operation is to close it
    LIST_OF(GapNode) nodes;
} Gap;

typedef LIST_OF(Gap) GapList;

#define GAP_PARTS                                                                                                      \
    "image|size|slurm|root-keys|firewall|addresses|mounts|members|packages|lifecycle-script|peers|kit|registries"

// Empty unless the cluster is running.
GapList gaps_of_cluster(Context *ctx, const Cluster *cluster);

// NULL where the nodes have that part.
const Gap *gap_in(GapList gaps, const char *part);

// The names of the keys that the login node last confirmed; the wanted ones where it is not known to differ.
TextList cluster_actual_key_names(Context *ctx, const Cluster *cluster);
