// After the console's restore, a cluster takes no change until its record has been checked against its nodes.
#pragma once

#include "base/context.h"

// A cluster's check is open from the restore until it has succeeded, or an admin has given up what it could not adopt.
typedef struct {
    int64_t last_fence; // a node that has seen a higher claim was changed since the backup
    bool has_members;   // they are as on the nodes already
} RestoreCheck;

// False, without failing, where none is open.
bool restore_check_find(Context *ctx, Id cluster_id, RestoreCheck *check);

bool restore_check_admit_members(Context *ctx, Id cluster_id);

// Whether the cluster may take an operation of this kind. While its check is open, a person's request fails with
// ERROR_CONFLICT, naming the obstacles. Drover's own follow-ups get false without a failure, and come again.
bool restore_check_admits(Context *ctx, Id cluster_id, const char *kind);
