// Which container runtimes a cluster has, as provisioning found them on its nodes.
#pragma once

#include "model/catalog/image.h"
#include "model/clusters/cluster.h"

// Of one node, or what the login node and the workers all have.
typedef struct {
    bool known;              // false until a node has reported
    const char *crun;        // its version; NULL where `srun --container` cannot work
    const char *enroot;      // likewise
    bool has_pyxis;          // it loads in this Slurm, and has its Enroot
    bool has_plugin;         // Drover's own, which serves where Pyxis does not
    bool serves_images;      // one of the two, so `srun --container-image` works
    bool is_withheld;        // of one node: it refuses that option, since another could not serve it
    bool has_importer;       // skopeo and umoci
    bool has_toolkit;        // NVIDIA's container toolkit; only workers count
    const char *pyxis_fault; // why Enroot or Pyxis is installed but of no use; may be NULL
} ContainerRuntimes;

ContainerRuntimes container_runtimes(Context *ctx, Id cluster_id);
bool container_runtimes_set(Context *ctx, Id node_id, const ContainerRuntimes *found);

// Whether --container-image takes a cached image's name, which Pyxis does not.
bool container_runtimes_take_names(Context *ctx, Id cluster_id);

// The names of the nodes that withhold --container-image.
TextList container_runtimes_withheld(Context *ctx, Id cluster_id);

// Why the cluster would lose --container-image with that image, which brings another Slurm release; NULL if it would
// not.
const char *container_plugin_obstacle(Context *ctx, const Cluster *cluster, const Image *image);

// Before 23.11 Slurm writes one bundle for a whole step, before the tasks have their variables.
#define CONTAINERS_NEED "Containers need Slurm 23.11 or later"

typedef enum {
    CONTAINERS_OFFERED,
    CONTAINERS_KEPT, // its Slurm is too old, but it was made before they were refused there
    CONTAINERS_REFUSED,
} ContainerSupport;

// Of `srun --container`, going by the cluster's Slurm alone. Pyxis does not depend on it.
ContainerSupport container_support(Context *ctx, const Cluster *cluster);

// What will disappoint a user of containers on this cluster, as sentences.
TextList container_runtime_warnings(Context *ctx, const Cluster *cluster, const ContainerRuntimes *runtimes);

// Its workers have GPUs that are not simulated. Only Pyxis needs the toolkit for them.
bool container_needs_toolkit(Context *ctx, const Cluster *cluster);
