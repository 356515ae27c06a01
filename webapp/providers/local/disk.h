// A node's files: an overlay on its image, its state folder, and the cluster's volumes.
#pragma once

#include "providers/local/record.h"

// For the nodes' root, in a mount namespace of its own: makes what is missing, mounts it all, and changes directory to
// the node's root. `image` is a descriptor for the image's folder. Mounts added there later reach the running node.
bool disk_mount(Context *ctx, const LocalCluster *cluster, const LocalNode *node, int image);

// For the nodes' root in a running node's outer mount namespace, in a process that then ends. `folder` is the node's.
// Both are safe to repeat. Detaching is neither lazy nor forced.
bool disk_attach(Context *ctx, const char *folder, const LocalVolume *volume);
bool disk_detach(Context *ctx, const char *folder, const LocalVolume *volume);

// For a halted node: deletes all that differs from its image, but for /root and /home. The state folder stays.
bool disk_clear(Context *ctx, Id cluster_id, const char *node);

// For a halted node: deletes its disk, its state folder and its host key.
bool disk_destroy(Context *ctx, Id cluster_id, const char *node);

// For a halted node: moves all that it has to the cluster's folder `held`, and leaves it with nothing but the host key
// that `wanted` may have. A repeat keeps what the first call moved.
bool disk_renew(Context *ctx, Id cluster_id, const LocalNode *wanted);

// "ssh-ed25519 AAAA...", from a copy that the node cannot reach.
const char *disk_host_key(Context *ctx, Id cluster_id, const char *node);
