// The Slurm that a cluster really has. Its controller decides; two clusters of one image may differ, since package
// sources move.
#pragma once

#include "model/catalog/image.h"
#include "model/clusters/cluster.h"
#include "model/nodes/node.h"

// The cluster's image, whose `slurm_version` is the controller's release. Until the controller has reported that, also
// while Update Image is changing it, it is what the image is expected to bring.
Image *image_of_cluster(Context *ctx, const Cluster *cluster);

// Stores what a node's Slurm programs say that they are. Text that is no version is ignored.
bool cluster_release_note(Context *ctx, const Node *node, const char *version);

// What apt should choose where a source holds several releases: the controller's, or else the one that the image
// declares. What other clusters found does not count, or one machine's leftovers would decide for all later ones.
const char *cluster_preferred_release(Context *ctx, const Cluster *cluster);

// The releases that may be installed on the node. Empty where any will do.
TextList cluster_releases_for_node(Context *ctx, const Cluster *cluster, const Node *node);

typedef struct {
    const char *node;
    const char *version;
} NodeSlurm;

typedef LIST_OF(NodeSlurm) NodeSlurmList;

// The nodes that last reported another release than the controller.
NodeSlurmList cluster_other_releases(Context *ctx, const Cluster *cluster);
