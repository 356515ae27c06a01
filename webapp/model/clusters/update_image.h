// Update Image: which images a cluster can go to.
#pragma once

#include "model/catalog/image.h"
#include "model/clusters/cluster.h"

// Why the cluster cannot go to the image, as a sentence; NULL where it can.
const char *update_image_obstacle(Context *ctx, const Cluster *cluster, const Image *image);

// The part of that which is about Slurm's release. A build of the image can change the answer.
const char *update_image_slurm_obstacle(Context *ctx, const Cluster *cluster, const Image *image);

// The oldest Slurm on a node, while that is older than the controller's; else NULL.
const char *update_image_older_slurm(Context *ctx, const Cluster *cluster);

// "The update has yet to reach 3 nodes", while an update is unfinished; else NULL.
const char *update_image_backlog(Context *ctx, const Cluster *cluster);
