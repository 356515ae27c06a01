// Mounting and unmounting on a running cluster.
//
// `mounts_of_cluster` changes only once every node has. Until then the change is kept here, and it stays if it could
// be neither finished nor undone.
#pragma once

#include "base/json.h"
#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/volumes/volume.h"

typedef enum {
    MOUNT_MOUNTED,
    MOUNT_MOUNTING,
    MOUNT_UNMOUNTING,
    MOUNT_PARTIAL, // some nodes may have it and others not; mounting or unmounting again settles that
} MountState;

typedef struct {
    Mount mount;
    MountState state;
    bool is_recorded; // among `mounts_of_cluster`
    bool is_begun;    // a change may have reached a node
    Id operation_id;  // of that change

    // From the nodes' readings: the newest good one, and the first node with a fault.
    int64_t size_bytes; // 0 where unknown
    int64_t used_bytes;
    Time read_at;
    const char *fault;
    int faulty_nodes;
} ClusterMount;

typedef LIST_OF(ClusterMount) ClusterMountList;

typedef struct {
    const char *name;
    const char *mount_path;
    bool writable; // for filling a dataset
} LiveMountRequest;

// "mounted", "mounting", "unmounting", "partial".
const char *mount_state_name(MountState state);

// By path, with those that are changing.
ClusterMountList mount_list(Context *ctx, Id cluster_id);

// NULL where there is none at the path.
const ClusterMount *mount_at(ClusterMountList mounts, const char *path);

// `path` may be empty where the volume is mounted just once. Fails with ERROR_NOT_FOUND, or the field "mount_path".
const ClusterMount *mount_find(Context *ctx, ClusterMountList mounts, const char *volume, const char *path);

// Why it cannot be unmounted now, as a sentence; NULL where it can.
const char *mount_unmount_obstacle(Context *ctx, Id cluster_id, ClusterMountList mounts, const ClusterMount *mount);

// Both give the operation, or 0. Fields: "name", "mount_path", "writable".
Id mount_request(Context *ctx, const Project *project, const Cluster *cluster, const LiveMountRequest *request);
Id mount_request_unmount(Context *ctx, const Cluster *cluster, const char *volume, const char *path);

// For the runner. A retried operation has yet to make its change, and the rules may have turned against any since it
// was asked for. So each step starts with this.
const ClusterMount *mount_claim(Context *ctx, const Cluster *cluster, Id operation_id, const json_t *parameters);

// Before the first node is changed.
bool mount_mark_begun(Context *ctx, Id operation_id);

// The operation's change is over: every node has it, or every node is as before.
bool mount_settle(Context *ctx, Id operation_id, bool is_made);
