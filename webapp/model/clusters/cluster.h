// Clusters as they are stored.
#pragma once

#include "model/clusters/status.h"
#include "model/kit/listing.h"

enum {
    WORKER_LIMIT = 256,
    CLUSTER_KEY_LIMIT = 50,
    CLUSTER_MOUNT_LIMIT = 16,
    CLUSTER_GROUP_LIMIT = 16
};

typedef struct {
    Id id;
    Id project_id;
    const char *name;
    ClusterStatus status;
    int workers;
    Id plan_id;
    const char *plan;
    const char *private_cluster; // that it is on, or was when it ended; or NULL
    bool simulated;              // the plan's GPUs are
    Id image_id;
    const char *image;       // that it is to have
    const char *whole_image; // the last that every node had
    const char *created_by;
    Time created_at;
    Time terminated_at;

    // Found by the runner; NULL or 0 until then.
    const char *ssh_host;
    int ssh_port;
    const char *host_key_fingerprint;
    const char *found_slurm;
    const char *found_driver;
    const char *found_cuda;
    const char *found_nccl;
} Cluster;

typedef LIST_OF(Cluster) ClusterList;

// Both fail with ERROR_NOT_FOUND. Only `cluster_get` sees deleted clusters.
Cluster *cluster_find(Context *ctx, Id project_id, const char *name);
Cluster *cluster_get(Context *ctx, Id id);

// Reads the cluster afresh, and keeps others from changing it until the transaction ends.
Cluster *cluster_lock(Context *ctx, Id id);

// The same, but fails with ERROR_CONFLICT unless it is Running. `what` starts that message: "Volumes can be mounted".
Cluster *cluster_lock_running(Context *ctx, Id id, const char *what);

bool cluster_name_is_taken(Context *ctx, Id project_id, const char *name);

// Searches name, creator, plan and status. Sorts by "name", "created_by", "plan", "workers", "created_at" or
// "status"; the newest is first otherwise.
ClusterList cluster_list(Context *ctx, Id project_id, const Listing *listing, int64_t *total);

// The same list with only what a row of the list page shows: no ids, image or findings.
ClusterList cluster_list_briefly(Context *ctx, Id project_id, const Listing *listing, int64_t *total);

// Names only, for the switcher: the newest `limit`.
TextList cluster_names(Context *ctx, Id project_id, int64_t limit);

// The names of the keys that it has, or had when it ended.
TextList cluster_key_names(Context *ctx, Id cluster_id);

// "ssh -p 2222 root@127.1.2.3"; NULL while there is no address to give.
const char *cluster_ssh_command(Arena *arena, const Cluster *cluster);
const char *cluster_ssh_command_as(Arena *arena, const Cluster *cluster, const char *login);

bool cluster_set_status(Context *ctx, Id id, ClusterStatus status);
