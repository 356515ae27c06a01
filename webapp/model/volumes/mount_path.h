// Where a volume may be mounted (no I/O).
#pragma once

#include "base/context.h"

enum {
    MOUNT_PATH_LIMIT = 200
};

// `others` are the cluster's other mount paths. A path that passes holds only letters, digits and "/._+@=-".
bool mount_path_check(Context *ctx, const char *field, const char *path, TextList others);
