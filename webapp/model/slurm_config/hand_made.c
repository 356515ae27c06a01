#include "model/slurm_config/hand_made.h"

#include "db/db.h"
#include "model/members/member_group.h"
#include "model/members/unix_id.h"
#include "slurm/hostlist.h"
#include "slurm/reservation.h"

// sacctmgr repeats an account's limits below it, but for its weight and those that count all its jobs together.
#define IS_INHERITED                                                                                                   \
    "not is_qos and parent is not null and name not like 'Grp%' and name <> 'Fairshare'"                               \
    " and (parent, name, value) in (select holder, name, value from limits where not is_qos and user_name = '')"

// Drover closes an association that a member is no longer to use.
#define IS_CLOSURE                                                                                                     \
    "name = 'MaxSubmitJobs' and value = '0' and user_name in (select login from members where cluster_id = $1)"        \
    " and (user_name, holder) not in (select m.login, coalesce(g.name, '" UNGROUPED_ACCOUNT "') from members m"        \
    "  left join group_memberships gm on gm.member_id = m.id left join member_groups g on g.id = gm.group_id"          \
    "  where m.cluster_id = $1 and m.access = 'active')"

static const char *const KIND_NAMES[HAND_MADE_KIND_COUNT] = {"reservation", "qos", "account", "user", "feature"};
static const char *const GROUP_LIMITS[GROUP_VALUE_COUNT] = {[GROUP_FAIR_SHARE] = "Fairshare",
                                                            [GROUP_GPU_CAP] = "GrpTRES",
                                                            [GROUP_JOB_CAP] = "GrpJobs",
                                                            [GROUP_TIME_LIMIT] = "MaxWall"};

const char *hand_made_kind_name(HandMadeKind kind) {
    return KIND_NAMES[kind];
}

static void add_setting(Arena *arena, HandMade *thing, const char *key, const char *value) {
    if (!text_is_empty(value))
        *LIST_PUSH(arena, &thing->settings) = (ConfSetting){.key = key, .value = value};
}

static void add_reservations(Context *ctx, Id cluster_id, HandMadeList *things) {
    Arena *arena = ctx->arena;
    ReservationList reservations = reservations_of(ctx, cluster_id);
    FOR_EACH (one, reservations) {
        if (one->is_drovers)
            continue;
        HandMade thing = {.kind = HAND_MADE_RESERVATION, .name = one->name, .reservation = one};
        add_setting(arena, &thing, "Nodes", one->node_list);
        add_setting(arena, &thing, "Users", text_join(arena, one->users, ","));
        add_setting(arena, &thing, "Groups", text_join(arena, one->groups, ","));
        add_setting(arena, &thing, "Accounts", text_join(arena, one->accounts, ","));
        add_setting(arena, &thing, "Flags", text_join(arena, one->flags, ","));
        *LIST_PUSH(arena, things) = thing;
    }
}

static const char *without_gpus(Arena *arena, const char *resources) {
    TextList all = text_split(arena, resources, ',');
    TextList others = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!text_starts_with(all.items[i], "gres/gpu="))
            text_list_add(arena, &others, all.items[i]);
    return text_join(arena, others, ",");
}

// What is left of an account's limit without the part that its group has in Drover.
static const char *beyond_group(Row limit, MemberGroupList groups) {
    const char *value = row_text(limit, "value");
    int which = text_index(row_text(limit, "name"), GROUP_LIMITS, GROUP_VALUE_COUNT);
    for (size_t i = 0; which >= 0 && i < groups.count; i++)
        if (text_equal(groups.items[i].name, row_text(limit, "holder")) && !groups.items[i].is_by_hand[which])
            return which == GROUP_GPU_CAP ? without_gpus(limit.arena, value) : NULL;
    return value;
}

static HandMade holder_of(Row limit) {
    const char *holder = row_text(limit, "holder");
    if (text_is_empty(row_text(limit, "user_name")))
        return (HandMade){.kind = row_bool(limit, "is_qos") ? HAND_MADE_QOS : HAND_MADE_ACCOUNT, .name = holder};
    HandMade user = {.kind = HAND_MADE_USER, .name = row_text(limit, "user_name")};
    add_setting(limit.arena, &user, "Account", holder);
    add_setting(limit.arena, &user, "Partition", row_text(limit, "partition"));
    return user;
}

// Slurm reports every limit, whoever set it. `is_usual` marks those that root did not set there: Slurm's and Drover's
// defaults, inherited values and Drover's closures. A holder's rows come together, and `is_last` marks the end of each.
static Rows limits_of(Context *ctx, Id cluster_id) {
    return db_query(
        ctx,
        "with limits as (select *, case when user_name <> '' then holder else min(value) filter (where name = 'ParentName')"
        "  over (partition by is_qos, holder, user_name) end as parent from slurm_limits"
        "  where cluster_id = $1 and not (is_qos and holder in ($2, $3)))"
        " select *, name = 'ParentName' or (" IS_INHERITED ") or (" IS_CLOSURE ")"
        "  or name || '=' || value in ('Fairshare=1', 'QOS=normal', 'Priority=0', 'UsageFactor=1.000000')"
        "  or is_qos and (holder, name, value) = ('normal', 'Flags', 'DenyOnLimit') as is_usual,"
        "  lead(name) over (partition by is_qos, holder, user_name, partition order by name) is null as is_last"
        " from limits order by not is_qos, user_name, holder, partition, is_last, name",
        PARAMS(DB_INT(cluster_id), WORKER_TEST_NAME, CHECK_JOB_NAME));
}

// A QOS is listed even without limits, but for Slurm's own while that is untouched.
static void add_limits(Context *ctx, Id cluster_id, HandMadeList *things) {
    MemberGroupList groups = member_group_list(ctx, cluster_id);
    Rows rows = limits_of(ctx, cluster_id);
    for (size_t i = 0; i < rows.count;) {
        HandMade thing = holder_of(rows_at(rows, i));
        size_t naming = thing.settings.count;
        for (bool is_last = false; !is_last; i++) {
            Row limit = rows_at(rows, i);
            is_last = row_bool(limit, "is_last");
            if (!row_bool(limit, "is_usual"))
                add_setting(ctx->arena, &thing, row_text(limit, "name"),
                            thing.kind == HAND_MADE_ACCOUNT ? beyond_group(limit, groups) : row_text(limit, "value"));
        }
        if (thing.settings.count > naming || (thing.kind == HAND_MADE_QOS && !text_equal(thing.name, "normal")))
            *LIST_PUSH(ctx->arena, things) = thing;
    }
}

// Leaves out the two features that Drover gives a worker: its name, and its machine's switch.
static void add_features(Context *ctx, Id cluster_id, HandMadeList *things) {
    Rows rows = db_query(
        ctx,
        "select feature, array_agg(s.name order by length(s.name), s.name) as nodes"
        " from slurm_nodes s, unnest(s.features) feature where s.cluster_id = $1 and feature <> s.name"
        "  and (s.name, feature) not in (select n.name, m.switch_label from nodes n join machines m on m.node_id = n.id"
        "   where n.cluster_id = $1 and m.switch_label is not null)"
        " group by feature order by feature",
        PARAMS(DB_INT(cluster_id)));
    FOR_EACH_ROW (row, rows) {
        HandMade thing = {.kind = HAND_MADE_FEATURE, .name = row_text(row, "feature")};
        add_setting(ctx->arena, &thing, "Nodes", hostlist_compress(ctx->arena, row_texts(row, "nodes")));
        *LIST_PUSH(ctx->arena, things) = thing;
    }
}

HandMadeList hand_made_list(Context *ctx, Id cluster_id) {
    HandMadeList things = {0};
    add_reservations(ctx, cluster_id, &things);
    add_limits(ctx, cluster_id, &things);
    add_features(ctx, cluster_id, &things);
    return things;
}
