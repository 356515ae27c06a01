// Groups of members. Each is a Unix group on every node, and a Slurm account with limits for all its jobs together.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "slurm/duration.h"

enum {
    GROUP_LIMIT = 100, // in a cluster
    NO_LIMIT = -1,     // as sacctmgr spells it too
};

typedef enum {
    GROUP_FAIR_SHARE,
    GROUP_GPU_CAP,
    GROUP_JOB_CAP,
    GROUP_TIME_LIMIT, // in minutes
    GROUP_VALUE_COUNT,
} GroupValue;

// Their names in forms and in the API.
extern const char *const GROUP_FIELDS[GROUP_VALUE_COUNT];

typedef struct {
    Id id;
    const char *name;
    int64_t gid;
    int64_t wanted[GROUP_VALUE_COUNT]; // as admins set them; all but the weight may be NO_LIMIT
    // What Slurm has, or is about to get. Root may have set it with sacctmgr, and a weight of "parent" is NO_LIMIT.
    int64_t actual[GROUP_VALUE_COUNT];
    bool is_by_hand[GROUP_VALUE_COUNT];
    Time changed_at[GROUP_VALUE_COUNT]; // by an admin; 0 if that is not known
    TextList members;
    bool pending;
    const char *state; // "applying", "ready" or "failed"
    const char *fault;
} MemberGroup;

typedef LIST_OF(MemberGroup) MemberGroupList;

// As typed. NULL keeps what the group has, and empty text means the default: a weight of 1, and no limit.
typedef struct {
    const char *name;
    const char *values[GROUP_VALUE_COUNT]; // the time in Slurm's forms
    bool inherit_files;                    // of the deleted group that had this name
} MemberGroupRequest;

// From "SHARE|TRES|JOBS|TIME", as sacctmgr prints them. A value that cannot be read is left as it is.
void member_group_read_values(Arena *arena, const char *text, int64_t values[GROUP_VALUE_COUNT]);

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

// For a restored console, in its transaction: stores the group as the cluster has it, after the checks of a form.
// `known` is its record, or NULL. It queues nothing.
bool member_group_adopt(Context *ctx, const Cluster *cluster, const MemberGroup *known, const char *gid,
                        const MemberGroupRequest *request);

// `found` is what the controller reported of the group's values; NULL where it did not.
bool member_group_record_values(Context *ctx, const MemberGroup *group, const char *found);
