#include "model/members/member_group.h"

#include <inttypes.h>
#include <string.h>

#include "model/access/audit.h"
#include "model/clusters/provisioning.h"
#include "model/members/roster.h"
#include "model/members/unix_id.h"
#include "model/slurm_config/partition_use.h"

// Slurm's values come from the collector or from the last change of members, whichever asked later.
#define SLURM_HAS                                                                                                      \
    "coalesce((select format('%s|%s|%s|%s', min(value) filter (where l.name = 'Fairshare'),"                           \
    "   min(value) filter (where l.name = 'GrpTRES'), min(value) filter (where l.name = 'GrpJobs'),"                   \
    "   min(value) filter (where l.name = 'MaxWall'))"                                                                 \
    "  from slurm_limits l join snapshots s on s.cluster_id = l.cluster_id and s.source = 'accounting'"                \
    "  where l.cluster_id = c.id and not is_qos and holder = g.name and user_name = ''"                                \
    "   and s.taken_at > coalesce(g.found_at, '-infinity') having count(*) > 0), g.found)"

#define SELECT_GROUPS                                                                                                  \
    "select g.*, g.wanted > c.groups_applied as pending, " SLURM_HAS " as slurm_has,"                                  \
    "  array(select m.login from group_memberships gm join members m on m.id = gm.member_id"                           \
    "   where gm.group_id = g.id order by m.login) as members, " ROSTER_UNDER_WAY(                                     \
        "$1") " as under_way"                                                                                          \
              " from member_groups g join clusters c on c.id = g.cluster_id where c.id = $1"

const char *const GROUP_FIELDS[GROUP_VALUE_COUNT] = {"fair_share", "gpu_cap", "job_cap", "time_limit"};

static const char *gpus_among(Arena *arena, const char *resources) {
    static const char GPUS[] = "gres/gpu=";
    TextList items = text_split(arena, resources, ',');
    FOR_EACH_TEXT (item, items)
        if (text_starts_with(item, GPUS))
            return item + strlen(GPUS);
    return "";
}

void member_group_read_values(Arena *arena, const char *text, int64_t values[GROUP_VALUE_COUNT]) {
    TextList fields = text_split(arena, text, '|');
    for (size_t i = 0; i < GROUP_VALUE_COUNT && fields.count == GROUP_VALUE_COUNT; i++) {
        const char *field = i == GROUP_GPU_CAP ? gpus_among(arena, fields.items[i]) : fields.items[i];
        int64_t value;
        if (text_equal(field, i == GROUP_FAIR_SHARE ? "parent" : ""))
            values[i] = NO_LIMIT;
        else if (i == GROUP_TIME_LIMIT ? duration_parse(arena, field, &value)
                                       : text_to_int(field, 0, INT64_MAX, &value))
            values[i] = value;
    }
}

// A value that differs in Slurm from what admins set was set by root. The exception is a change that is still on its
// way there: it shows as the wanted value, or every edit would look hand-made until it arrived.
static void read_values(Row row, MemberGroup *group) {
    static const char *const COLUMNS[] = {"fair_share", "gpu_cap", "job_cap", "time_limit_minutes"};
    TextList times = row_texts(row, "changed_at");
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++) {
        group->wanted[i] = group->actual[i] = row_int_or(row, COLUMNS[i], NO_LIMIT);
        text_to_int(times.items[i], 0, INT64_MAX, &group->changed_at[i]);
    }
    member_group_read_values(row.arena, row_text(row, "slurm_has"), group->actual);
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++) {
        if (group->pending && group->changed_at[i] > row_int(row, "newest_sent"))
            group->actual[i] = group->wanted[i];
        group->is_by_hand[i] = group->actual[i] != group->wanted[i];
    }
}

static MemberGroupList groups_from_rows(Rows rows) {
    MemberGroupList groups = {0};
    FOR_EACH_ROW (row, rows) {
        bool pending = row_bool(row, "pending");
        const char *fault = roster_fault(pending, row_bool(row, "under_way"), row_text(row, "fault"));
        MemberGroup *group = LIST_PUSH(rows.arena, &groups);
        *group = (MemberGroup){.id = row_int(row, "id"),
                               .name = row_text(row, "name"),
                               .gid = row_int(row, "gid"),
                               .members = row_texts(row, "members"),
                               .pending = pending,
                               .state = roster_state(pending, fault, "ready"),
                               .fault = fault};
        read_values(row, group);
    }
    return groups;
}

MemberGroupList member_group_list(Context *ctx, Id cluster_id) {
    return groups_from_rows(db_query(ctx, SELECT_GROUPS " order by g.name", PARAMS(DB_INT(cluster_id))));
}

MemberGroup *member_group_find(Context *ctx, Id cluster_id, const char *name) {
    Rows rows = db_query(ctx, SELECT_GROUPS " and g.name = $2", PARAMS(DB_INT(cluster_id), name));
    if (!rows.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such group in this cluster");
    return groups_from_rows(rows).items;
}

TextList member_group_names(Context *ctx, Id cluster_id) {
    return db_texts(ctx, "select name from member_groups where cluster_id = $1 order by name",
                    PARAMS(DB_INT(cluster_id)));
}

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
    else if (!text_is_empty(text) && duration_is_zero(text))
        fail_field(ctx, "time_limit", DURATION_ZERO_ADVICE);
    else if (text && *minutes > DURATION_MOST)
        fail_field(ctx, "time_limit", "A time limit may be at most 365 days, or UNLIMITED");
}

static void take_request(Context *ctx, const MemberGroupRequest *request, MemberGroup *group) {
    take_number(ctx, "fair_share", request->values[GROUP_FAIR_SHARE], 1, 1, &group->wanted[GROUP_FAIR_SHARE]);
    take_number(ctx, "gpu_cap", request->values[GROUP_GPU_CAP], 0, NO_LIMIT, &group->wanted[GROUP_GPU_CAP]);
    take_number(ctx, "job_cap", request->values[GROUP_JOB_CAP], 0, NO_LIMIT, &group->wanted[GROUP_JOB_CAP]);
    take_time(ctx, request->values[GROUP_TIME_LIMIT], &group->wanted[GROUP_TIME_LIMIT]);
}

// Stamps each value that the admin changes, or sets again over one of root's. The controller writes a value that has a
// newer stamp, so this is how an admin takes a limit back without changing Drover's number.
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
                                                        .inherits_files = request->inherit_files,
                                                        .is_local = !provisioning_is_on_pool(ctx, cluster->id)});
    take_request(ctx, request, &group);
    return group;
}

Id member_group_create(Context *ctx, const Project *project, const Cluster *cluster,
                       const MemberGroupRequest *request) {
    db_begin(ctx);
    RosterChange change = roster_begin(ctx, project, cluster);
    MemberGroup group = change.version ? check_new(ctx, cluster, "", request) : (MemberGroup){0};
    // Every value counts as changed, since Slurm may still have the limits of an earlier group of this name.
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
    return text_format(ctx->arena, "The partition %s is given to this group. Change that in Slurm Configuration first.",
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
        unix_id_set_removed(ctx, group->gid, true);
        audit(ctx, cluster, group, "group.delete");
    }
    return db_end(ctx) ? change.operation_id : 0;
}

bool member_group_record_values(Context *ctx, const MemberGroup *group, const char *found) {
    Time newest = 0;
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++)
        newest = group->changed_at[i] > newest ? group->changed_at[i] : newest;
    return db_run(ctx,
                  "update member_groups set newest_sent = $2, found = $3, found_at = clock_timestamp() where id = $1",
                  PARAMS(DB_INT(group->id), DB_INT(newest), found));
}
