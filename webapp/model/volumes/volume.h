// Storage that outlives clusters.
#pragma once

#include "model/catalog/plan.h"

typedef enum {
    VOLUME_PFS,
    VOLUME_SFS,
    VOLUME_DATASET,
    VOLUME_KIND_COUNT,
} VolumeKind;

typedef enum {
    VOLUME_UNCHECKED,
    VOLUME_HEALTHY,
    VOLUME_UNHEALTHY,
} VolumeState;

// Where a volume on a pool site comes from. All NULL on a local site. None holds white space, a quote, a backslash or
// a dollar sign, or starts with a hyphen.
typedef struct {
    const char *type;    // for `mount -t`; NULL where `source` is a path that is already on the machines
    const char *source;  // "files:/export/data"
    const char *options; // for `mount -o`; may be NULL; without the "ro" that a dataset needs
} VolumeSource;

// An admin chooses among the first three. A folder may be found to have any.
typedef enum {
    WRITERS_MEMBERS,
    WRITERS_GROUP,
    WRITERS_ROOT,
    WRITERS_OWNER, // who is not root
    WRITERS_UNKNOWN,
} VolumeWriters;

// As chosen; see volume_access.h.
typedef struct {
    VolumeWriters writers;
    int64_t gid; // 0 unless they are a group
    bool group_folders;
    int64_t revision; // 1 until somebody has chosen
} VolumeAccess;

// What the last check found.
typedef struct {
    VolumeState state;
    const char *cause; // why it is not healthy
    // "root", "squashed", or "shut-out" where a squashed root cannot write; NULL where the check did not look
    const char *root_rights;
    Time checked_at;
    const char *machine; // that the check ran on; NULL for the console's own host
    int64_t size_bytes;  // of the file system that holds it; 0 where unknown
    int64_t used_bytes;
} VolumeHealth;

typedef struct {
    Id id;
    const char *name;
    VolumeKind kind;
    Id site_id;
    const char *site;
    const char *provider; // its site's
    bool local;
    VolumeSource source;
    Id owner_id; // the project whose admin made it; 0 for an operator's
    VolumeAccess access;
    VolumeHealth health;
    bool check_pending;
    int64_t checks_requested;
} Volume;

typedef LIST_OF(Volume) VolumeList;

// A volume in a cluster. Of one that was deleted after the cluster ended, only the name is left.
typedef struct {
    Volume volume;
    const char *path;
    bool is_for_filling; // a dataset that is writable here
} Mount;

typedef LIST_OF(Mount) MountList;

// "pfs", "sfs", "dataset".
const char *volume_kind_name(VolumeKind kind);
bool volume_kind_named(const char *name, VolumeKind *kind);

// "Parallel File System", "Shared File System", "Dataset Storage".
const char *volume_kind_label(VolumeKind kind);

// "unchecked", "healthy", "unhealthy".
const char *volume_state_name(VolumeState state);

// "members", "group", "root", "owner"; NULL for WRITERS_UNKNOWN, which is what any other name gives.
const char *volume_writers_name(VolumeWriters writers);
VolumeWriters volume_writers_named(const char *name);

// The name of the group that may write. NULL for none, and for another project's unless `project_id` is 0.
const char *volume_writer_group(Context *ctx, Id project_id, const Volume *volume);

// By its kind. So no home or container image is put on a dataset that is being filled.
bool volume_is_read_only(const Volume *volume);
bool mount_is_read_only(const Mount *mount);

// Those granted to the project or, for 0, all; by name.
VolumeList volume_list(Context *ctx, Id project_id);

// Among the same. Fails with ERROR_NOT_FOUND.
Volume *volume_find(Context *ctx, Id project_id, const char *name);

MountList mounts_of_cluster(Context *ctx, Id cluster_id);

// The names of the project's running clusters at the volume's site.
TextList volume_possible_clusters(Context *ctx, Id project_id, const Volume *volume);

// Why a cluster of the plan (may be NULL) cannot mount the volume, as a sentence; NULL where it can.
const char *volume_obstacle(Arena *arena, const Volume *volume, const Plan *plan);

// The project's volume of that name, for a cluster of the plan (may be NULL) to mount. It can be neither deleted nor
// revoked until the transaction ends. Fails the field, with the reason, where it may not be chosen.
Volume *volume_choose(Context *ctx, const char *field, Id project_id, const char *name, const Plan *plan);
