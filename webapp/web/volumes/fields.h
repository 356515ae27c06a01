// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"
#include "model/volumes/mount_change.h"
#include "model/volumes/volume_access.h"

typedef struct {
    ClusterMount of;
    bool holds_homes;
    const char *unmount_obstacle;
    MountFolders folders;
} MountRow;

extern const Shape VOLUME_CHANGE_INPUT, VOLUME_INPUT, VOLUME_ACCESS_INPUT, LIVE_MOUNT_INPUT, UNMOUNT_QUERY;

extern const Shape VOLUME_ANSWER, VOLUME_DELETED_ANSWER, CLUSTER_MOUNT_ANSWER;
