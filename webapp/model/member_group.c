#include "model/member_group.h"

#include <string.h>

#include "model/roster.h"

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
    for (size_t i = 0; i < items.count; i++)
        if (text_starts_with(items.items[i], GPUS))
            return items.items[i] + strlen(GPUS);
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

static void read_values(Row row, MemberGroup *group) {
    static const char *const COLUMNS[] = {"fair_share", "gpu_cap", "job_cap", "time_limit_minutes"};
    TextList times = row_texts(row, "changed_at");
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++) {
        group->wanted[i] = group->actual[i] = row_is_null(row, COLUMNS[i]) ? NO_LIMIT : row_int(row, COLUMNS[i]);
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
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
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
