// Why a job waits, in plain words.
#pragma once

#include "slurm/job.h"

// A limit of a QOS or of an association, as sacctmgr names it. An account's parent is its limit "ParentName".
typedef struct {
    bool is_qos;
    const char *holder; // the QOS or the account
    const char *user;   // empty for an account itself
    const char *name;
    const char *value;
    const char *partition; // empty unless the association is for one partition alone
} Limit;

typedef struct {
    const char *name;
    const char *settings; // for `slurm_setting`
} LivePartition;

typedef LIST_OF(LivePartition) LivePartitionList;

typedef struct {
    LIST_OF(Limit) limits;
    LivePartitionList partitions;
} Policy;

typedef enum {
    WAITING_UNKNOWN,
    WAITING_HELPS,
    WAITING_IN_VAIN,
} Waiting;

typedef struct {
    const char
        *text; // NULL for a job that is not pending. It ends by saying whether waiting helps, where that is known
    Waiting waiting;
} Explanation;

// Whether `pending_explain` would read the policy.
bool pending_needs_policy(const Job *job);

Explanation pending_explain(Arena *arena, const Job *job, const Policy *policy);
