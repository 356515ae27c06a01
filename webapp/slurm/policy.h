// What decides whether a waiting job can start: limits, partitions, nodes and other jobs.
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

// Workers that are alike.
typedef struct {
    int count;
    TextList partitions;
    bool schedulable;
    int gpus;
    int cpus;
    int64_t memory_mib;
} WorkerKind;

// The oldest job without a time limit that runs in a partition.
typedef struct {
    const char *partition;
    Time started_at;
} EndlessJob;

// An unfinished job that a dependency names. Of an array's tasks that are alike, one stands for all.
typedef struct {
    const char *target; // as the dependency has it: "812", "812_4" or "812_*"
    Job job;
} AwaitedJob;

typedef struct {
    LIST_OF(Limit) limits;
    LivePartitionList partitions;
    // These do not come with a report:
    LIST_OF(WorkerKind) workers;
    LIST_OF(EndlessJob) endless;
    LIST_OF(AwaitedJob) awaited;
    Time now;
} Policy;

typedef LIST_OF(const Limit *) LimitList;

// NULL where the partition or the setting is not known.
const char *policy_partition_setting(Arena *arena, const Policy *policy, const char *partition, const char *key);

int64_t policy_schedulable_workers(const Policy *policy, const char *partition);

// The limits on a job that runs in this partition, the one that Slurm would apply first in front: those of the
// partition's QOS and its own, or those of its owner, its account and that account's parents. NULL is any name.
LimitList policy_limits_on(Arena *arena, const Policy *policy, const Job *job, const char *partition, bool of_qos,
                           const char *name);

typedef enum {
    FIT_YES,
    FIT_UNKNOWN,
    FIT_NO,
} Fit;

// Whether the job would be within the limit if no other job ran.
Fit policy_fit(Arena *arena, const Policy *policy, const Job *job, const char *partition, const Limit *limit);

// Whether Slurm gives it whole nodes there, with all their GPUs.
bool policy_is_exclusive(Arena *arena, const Policy *policy, const Job *job, const char *partition);

// The setting, such as "MaxTime", that keeps the job out of the partition for good; NULL where none is known to.
const char *policy_partition_bar(Arena *arena, const Policy *policy, const Job *job, const char *partition);
