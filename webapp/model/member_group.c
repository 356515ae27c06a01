#include "model/member_group.h"

#include "model/roster.h"

#define SELECT_GROUPS                                                                                                  \
    "select g.*, g.wanted > c.groups_applied as pending, " ROSTER_UNDER_WAY(                                           \
        "$1") " as under_way,"                                                                                         \
              "  array(select m.login from group_memberships gm join members m on m.id = gm.member_id"                 \
              "   where gm.group_id = g.id order by m.login) as members"                                               \
              " from member_groups g join clusters c on c.id = g.cluster_id where c.id = $1"

static int64_t limit_of(Row row, const char *column) {
    return row_is_null(row, column) ? NO_LIMIT : row_int(row, column);
}

static MemberGroupList groups_from_rows(Rows rows) {
    MemberGroupList groups = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        bool pending = row_bool(row, "pending");
        const char *fault = roster_fault(pending, row_bool(row, "under_way"), row_text(row, "fault"));
        *LIST_PUSH(rows.arena, &groups) = (MemberGroup){.id = row_int(row, "id"),
                                                        .name = row_text(row, "name"),
                                                        .gid = row_int(row, "gid"),
                                                        .fair_share = row_int(row, "fair_share"),
                                                        .gpu_cap = limit_of(row, "gpu_cap"),
                                                        .job_cap = limit_of(row, "job_cap"),
                                                        .time_limit_minutes = limit_of(row, "time_limit_minutes"),
                                                        .members = row_texts(row, "members"),
                                                        .pending = pending,
                                                        .state = roster_state(pending, fault, "ready"),
                                                        .fault = fault};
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
