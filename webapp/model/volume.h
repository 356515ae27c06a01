// Storage that outlives clusters.
#pragma once

#include "base/context.h"

typedef enum {
    VOLUME_PFS,
    VOLUME_SFS,
    VOLUME_DATASET,
} VolumeKind;

typedef struct {
    Id id;
    const char *name;
    VolumeKind kind;
    Id site_id;
    const char *site;
} Volume;

typedef LIST_OF(Volume) VolumeList;

// A volume in a cluster. Of one that was deleted after the cluster ended, only the name is left.
typedef struct {
    Volume volume;
    const char *path;
} Mount;

typedef LIST_OF(Mount) MountList;

// "pfs", "sfs", "dataset".
const char *volume_kind_name(VolumeKind kind);

// "Parallel File System", "Shared File System", "Dataset Storage".
const char *volume_kind_label(VolumeKind kind);

bool volume_is_read_only(const Volume *volume);

// Those granted to the project, by name.
VolumeList volume_list(Context *ctx, Id project_id);
MountList mounts_of_cluster(Context *ctx, Id cluster_id);
