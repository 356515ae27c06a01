// Who may write to a volume: what an admin has chosen, and what each cluster's login node has found.
//
// Members write in one common folder, and each group in a folder of its own. The common one is the top of a local
// volume, which Drover made. On any other volume it is a folder that Drover makes below the top.
#pragma once

#include "model/access/project.h"
#include "model/volumes/volume.h"

// A volume that is older than the choice keeps its common folder as root has it, until an admin chooses.
#define WRITERS_UNCHOSEN "unchosen"

typedef struct {
    const char *writers; // "members", "group" or "root"; or WRITERS_UNCHOSEN, while it is that
    const char *group;
    bool group_folders;
} AccessRequest;

typedef struct {
    int64_t gid;      // of the group whose folder it is; 0 for the common one
    const char *name; // below the mount path; empty for the top
    VolumeWriters writers;
    int64_t writer_gid;
    const char *fault;

    // Only in what is read back.
    const char *path;
    const char *group;
    const char *writer_group; // NULL where that gid is no group of the cluster's project
    bool is_by_hand;          // it is not as chosen, although the choice has reached it
} VolumeFolder;

typedef LIST_OF(VolumeFolder) VolumeFolderList;

typedef enum {
    FOLDERS_NONE,   // a read-only mount
    FOLDERS_UNUSED, // the cluster has never had a member or a group
    FOLDERS_UNREAD,
    FOLDERS_APPLYING,
    FOLDERS_OUTDATED, // the newest choice has not reached them, and is not on its way
    FOLDERS_CURRENT,
} FoldersState;

typedef struct {
    FoldersState state;
    VolumeFolderList folders; // the common one first
    Time read_at;
} MountFolders;

// "none", "unused", "unread", "applying", "outdated", "current".
const char *folders_state_name(FoldersState state);

// As `AccessRequest` names the volume's writers.
const char *volume_access_choice(const Volume *volume);

// The groups of the project's live clusters.
TextList volume_access_groups(Context *ctx, Id project_id);

// Why this person cannot choose the volume's writers, as a sentence; NULL where they can.
const char *volume_access_obstacle(Context *ctx, const Project *project, const Volume *volume);

// Likewise, for mounting a dataset so that it can be filled.
const char *volume_fill_obstacle(Context *ctx, const Project *project, const Volume *volume);

// Queues an operation for each running cluster that has the volume and members. Fields: "writers", "group".
bool volume_set_access(Context *ctx, const Project *project, const Volume *volume, const AccessRequest *request);

MountFolders mount_folders(Context *ctx, Id cluster_id, const Mount *mount);

// For the runner. A choice is put on a folder once, so that what root changes afterwards stays.
bool volume_access_is_due(Context *ctx, Id cluster_id, const Volume *volume);

// `volume` is as it was read before the folders were.
bool volume_record_folders(Context *ctx, Id cluster_id, const Volume *volume, VolumeFolderList folders);
