// Groups of members. Each is a Unix group on every node, and a Slurm account with limits for all its jobs together.
#pragma once

#include "model/cluster.h"
#include "model/project.h"
#include "slurm/duration.h"

enum {
    GROUP_LIMIT = 100, // in a cluster
    NO_LIMIT = -1,     // as sacctmgr spells it too
};

typedef struct {
    Id id;
    const char *name;
    int64_t gid;
    int64_t fair_share;
    int64_t gpu_cap; // these three may be NO_LIMIT
    int64_t job_cap;
    int64_t time_limit_minutes;
    TextList members;
    bool pending;
    const char *state; // "applying", "ready" or "failed"
    const char *fault;
} MemberGroup;

typedef LIST_OF(MemberGroup) MemberGroupList;

// As typed; the fields have these names. NULL keeps what the group has, and empty text means the default: a weight of
// 1, and no limit.
typedef struct {
    const char *name;
    const char *fair_share;
    const char *gpu_cap;
    const char *job_cap;
    const char *time_limit; // in Slurm's forms
} MemberGroupRequest;

// By name.
MemberGroupList member_group_list(Context *ctx, Id cluster_id);

// Fails with ERROR_NOT_FOUND.
MemberGroup *member_group_find(Context *ctx, Id cluster_id, const char *name);

TextList member_group_names(Context *ctx, Id cluster_id);

// Why it cannot be deleted, as a sentence; NULL where it can.
const char *member_group_delete_obstacle(Context *ctx, const Cluster *cluster, const MemberGroup *group);

// Each gives the id of its operation, or 0. None ends a job. A group cannot be renamed.
Id member_group_create(Context *ctx, const Project *project, const Cluster *cluster, const MemberGroupRequest *request);
Id member_group_update(Context *ctx, const Project *project, const Cluster *cluster, const MemberGroupRequest *request);
Id member_group_delete(Context *ctx, const Project *project, const Cluster *cluster, const char *name);
