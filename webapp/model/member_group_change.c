// The changing half of member_group.h.
#include <inttypes.h>

#include "model/audit.h"
#include "model/member_group.h"
#include "model/partition_use.h"
#include "model/provisioning.h"
#include "model/roster.h"
#include "model/unix_id.h"
#include "slurm/duration.h"

enum {
    NUMBER_LIMIT = 1000000
};

static void take_number(Context *ctx, const char *field, const char *text, int64_t least, int64_t usual,
                        int64_t *value) {
    if (text && !*text)
        *value = usual;
    else if (text && !text_to_int(text, least, NUMBER_LIMIT, value))
        fail_field(ctx, field, "Use a whole number from %" PRId64 " to %d, or leave it empty", least, NUMBER_LIMIT);
}

static void take_time(Context *ctx, const char *text, int64_t *minutes) {
    if (text && !duration_parse(ctx->arena, text_or(text, "UNLIMITED"), minutes))
        fail_field(ctx, "time_limit", DURATION_HINT);
    else if (text && *minutes > DURATION_MOST)
        fail_field(ctx, "time_limit", "A time limit may be at most 365 days, or UNLIMITED");
}

static void take_request(Context *ctx, const MemberGroupRequest *request, MemberGroup *group) {
    take_number(ctx, "fair_share", request->values[GROUP_FAIR_SHARE], 1, 1, &group->wanted[GROUP_FAIR_SHARE]);
    take_number(ctx, "gpu_cap", request->values[GROUP_GPU_CAP], 0, NO_LIMIT, &group->wanted[GROUP_GPU_CAP]);
    take_number(ctx, "job_cap", request->values[GROUP_JOB_CAP], 0, NO_LIMIT, &group->wanted[GROUP_JOB_CAP]);
    take_time(ctx, request->values[GROUP_TIME_LIMIT], &group->wanted[GROUP_TIME_LIMIT]);
}

// The time makes the controller write a value even where Drover had it already, and root has set another since.
static void take_changes(Context *ctx, const MemberGroupRequest *request, MemberGroup *group) {
    MemberGroup before = *group;
    take_request(ctx, request, group);
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++)
        if (request->values[i] && (group->wanted[i] != before.wanted[i] || before.is_by_hand[i]))
            group->changed_at[i] = ctx->now;
}

static const char *cap_in_words(Arena *arena, int64_t cap, const char *what) {
    return cap == NO_LIMIT ? text_format(arena, "no %s cap", what) : text_count(arena, cap, what);
}

static void audit(Context *ctx, const Cluster *cluster, const MemberGroup *group, const char *action) {
    Arena *arena = ctx->arena;
    audit_record(ctx, cluster->project_id, action, text_format(arena, "%s/%s", cluster->name, group->name),
                 text_format(arena, "weight %" PRId64 ", %s, %s, time: %s", group->wanted[GROUP_FAIR_SHARE],
                             cap_in_words(arena, group->wanted[GROUP_GPU_CAP], "GPU"),
                             cap_in_words(arena, group->wanted[GROUP_JOB_CAP], "job"),
                             duration_in_words(arena, group->wanted[GROUP_TIME_LIMIT])));
}

static void store(Context *ctx, const Cluster *cluster, int64_t version, const MemberGroup *group) {
    const int64_t *values = group->wanted;
    const Time *times = group->changed_at;
    db_run(ctx,
           "insert into member_groups (cluster_id, name, gid, fair_share, gpu_cap, job_cap, time_limit_minutes, wanted,"
           "  changed_at) values ($1, $2, $3, $4, nullif($5, -1), nullif($6, -1), nullif($7, -1), $8,"
           "  array[$9, $10, $11, $12]::bigint[])"
           " on conflict (cluster_id, name) do update set fair_share = $4, gpu_cap = excluded.gpu_cap,"
           "  job_cap = excluded.job_cap, time_limit_minutes = excluded.time_limit_minutes, wanted = $8,"
           "  changed_at = excluded.changed_at",
           PARAMS(DB_INT(cluster->id), group->name, DB_INT(group->gid), DB_INT(values[0]), DB_INT(values[1]),
                  DB_INT(values[2]), DB_INT(values[3]), DB_INT(version), DB_INT(times[0]), DB_INT(times[1]),
                  DB_INT(times[2]), DB_INT(times[3])));
}

static bool check_name(Context *ctx, const Cluster *cluster, const char *name) {
    if (!unix_name_check(ctx, "name", "group name", name))
        return false;
    TextList names = member_group_names(ctx, cluster->id);
    if (text_list_has(names, name))
        return fail_field(ctx, "name", "There is already a group named %s", name);
    return names.count < GROUP_LIMIT || fail_field(ctx, "name", "A cluster may have at most %d groups", GROUP_LIMIT);
}

// `gid` is empty unless the nodes have the group already.
static MemberGroup check_new(Context *ctx, const Cluster *cluster, const char *gid, const MemberGroupRequest *request) {
    MemberGroup group = {.name = text_lower(ctx->arena, text_or(request->name, "")),
                         .wanted = {1, NO_LIMIT, NO_LIMIT, NO_LIMIT}};
    if (check_name(ctx, cluster, group.name))
        group.gid = unix_id_claim(ctx, &(UnixIdRequest){.project_id = cluster->project_id,
                                                        .name = group.name,
                                                        .name_field = "name",
                                                        .is_group = true,
                                                        .given = gid,
                                                        .is_local = !provisioning_is_on_pool(ctx, cluster->id)});
    take_request(ctx, request, &group);
    return group;
}

Id member_group_create(Context *ctx, const Project *project, const Cluster *cluster,
                       const MemberGroupRequest *request) {
    db_begin(ctx);
    RosterChange change = roster_begin(ctx, project, cluster);
    MemberGroup group = change.version ? check_new(ctx, cluster, "", request) : (MemberGroup){0};
    // Slurm may still have the account of an earlier group of this name, with its limits.
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++)
        group.changed_at[i] = ctx->now;
    if (!failed(ctx)) {
        store(ctx, cluster, change.version, &group);
        audit(ctx, cluster, &group, "group.create");
    }
    return db_end(ctx) ? change.operation_id : 0;
}

bool member_group_adopt(Context *ctx, const Cluster *cluster, const MemberGroup *known, const char *gid,
                        const MemberGroupRequest *request) {
    MemberGroup group =
        known ? (MemberGroup){.name = known->name, .gid = known->gid} : check_new(ctx, cluster, gid, request);
    take_request(ctx, request, &group);
    if (!failed(ctx))
        store(ctx, cluster, 0, &group);
    return !failed(ctx);
}

Id member_group_update(Context *ctx, const Project *project, const Cluster *cluster,
                       const MemberGroupRequest *request) {
    db_begin(ctx);
    RosterChange change = roster_begin(ctx, project, cluster);
    MemberGroup *group = change.version ? member_group_find(ctx, cluster->id, request->name) : NULL;
    if (group)
        take_changes(ctx, request, group);
    if (group && !failed(ctx)) {
        store(ctx, cluster, change.version, group);
        audit(ctx, cluster, group, "group.update");
    }
    return db_end(ctx) ? change.operation_id : 0;
}

const char *member_group_delete_obstacle(Context *ctx, const Cluster *cluster, const MemberGroup *group) {
    TextList partitions = partitions_allowing(ctx, cluster->id, group->name);
    if (!partitions.count)
        return NULL;
    return text_format(ctx->arena, "The partition %s is given to this group. Change that in Configure Slurm first.",
                       partitions.items[0]);
}

Id member_group_delete(Context *ctx, const Project *project, const Cluster *cluster, const char *name) {
    db_begin(ctx);
    RosterChange change = roster_begin(ctx, project, cluster);
    const MemberGroup *group = change.version ? member_group_find(ctx, cluster->id, name) : NULL;
    const char *obstacle = group ? member_group_delete_obstacle(ctx, cluster, group) : NULL;
    if (obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    if (group && !obstacle) {
        db_run(
            ctx,
            "update members set wanted = $2 where id in (select member_id from group_memberships where group_id = $1)",
            PARAMS(DB_INT(group->id), DB_INT(change.version)));
        db_run(ctx, "delete from member_groups where id = $1", PARAMS(DB_INT(group->id)));
        audit(ctx, cluster, group, "group.delete");
    }
    return db_end(ctx) ? change.operation_id : 0;
}
