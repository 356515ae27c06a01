#include "model/access/way_in.h"

#include "db/db.h"

static const char *const KIND_NAMES[] = {"root_key", "member", "sudo", "pasted_key", "link"};

static const char SELECT_WAYS[] =
    "select w.*, u.name as user_name, p.name as project, c.name as cluster, k.name as key_name, k.public_key, m.login,"
    " i.name as invitee, coalesce(s.rank, 0) as rank,"
    " (select count(key_id) from cluster_ssh_keys where cluster_id = c.id) as cluster_keys"
    " from ways_in w join users u on u.id = w.user_id left join projects p on p.id = w.project_id"
    " left join clusters c on c.id = w.cluster_id left join ssh_keys k on k.id = w.key_id"
    " left join members m on m.id = w.member_id left join users i on i.id = w.invitee_id"
    " left join standings s on s.user_id = w.user_id and s.project_id = w.project_id"
    " where w.user_id = coalesce($1, w.user_id) and w.project_id = coalesce($2, w.project_id)"
    " order by u.name, p.name, c.name, m.login nulls first, w.kind, k.name, i.name";

static void name_way(Arena *arena, WayIn *way, const char *key, const char *invitee) {
    const char *which = way->login;
    switch (way->kind) {
    case WAY_ROOT_KEY:
        which = text_copy(arena, DB_INT(way->key_id));
        way->description = text_format(arena, "The key %s for root on %s", key, way->cluster);
        break;
    case WAY_MEMBER:
        way->description = text_format(arena, "The member %s on %s", way->login, way->cluster);
        break;
    case WAY_SUDO:
        way->description = text_format(arena, "Sudo for the member %s on %s", way->login, way->cluster);
        break;
    case WAY_PASTED_KEY:
        which = text_format(arena, "%s/%s", way->login, DB_INT(way->key_id));
        way->description = text_format(arena, "The key %s for the member %s on %s", key, way->login, way->cluster);
        break;
    case WAY_LINK:
        way->id = text_format(arena, "link/%s", invitee);
        way->description = text_format(arena, "The one-time link that they made for %s", invitee);
        return;
    }
    way->id = text_format(arena, "%s/%s/%s/%s", way->project, way->cluster, way->kind_name, which);
}

static WayIn way_from_row(Row row) {
    WayIn way = {.kind = (WayKind)text_index(row_text(row, "kind"), KIND_NAMES, COUNT_OF(KIND_NAMES)),
                 .kind_name = row_text(row, "kind"),
                 .user_id = row_int(row, "user_id"),
                 .user = row_text(row, "user_name"),
                 .project_id = row_int(row, "project_id"),
                 .project = row_text(row, "project"),
                 .cluster_id = row_int(row, "cluster_id"),
                 .cluster = row_text(row, "cluster"),
                 .key_id = row_int(row, "key_id"),
                 .public_key = row_text(row, "public_key"),
                 .member_id = row_int(row, "member_id"),
                 .login = row_text(row, "login"),
                 .invitee_id = row_int(row, "invitee_id"),
                 .rank = (int)row_int(row, "rank"),
                 .needs = (int)row_int(row, "needs"),
                 .cluster_keys = row_int(row, "cluster_keys")};
    way.login = way.kind == WAY_ROOT_KEY ? "root" : way.login;
    way.outlives_role = way.rank == RANK_NONE || (way.rank < way.needs && row_bool(row, "awaits_decision"));
    name_way(row.arena, &way, row_text(row, "key_name"), row_text(row, "invitee"));
    return way;
}

WayInList ways_in_list(Context *ctx, Id user_id, Id project_id) {
    Rows rows = db_query(ctx, SELECT_WAYS, PARAMS(DB_ID(user_id), DB_ID(project_id)));
    WayInList ways = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &ways) = way_from_row(row);
    return ways;
}

WayInList ways_in_outliving_roles(Context *ctx, Id user_id, Id project_id) {
    WayInList all = ways_in_list(ctx, user_id, project_id);
    WayInList ways = {0};
    FOR_EACH (way, all)
        if (way->outlives_role)
            *LIST_PUSH(ctx->arena, &ways) = *way;
    return ways;
}

bool way_in_is_kind(const char *name) {
    return text_index(name, KIND_NAMES, COUNT_OF(KIND_NAMES)) >= 0;
}

bool way_in_is_among_last_keys(const WayIn *way, WayInList ways) {
    int64_t listed = 0;
    FOR_EACH (other, ways)
        listed += other->kind == WAY_ROOT_KEY && other->cluster_id == way->cluster_id;
    return way->kind == WAY_ROOT_KEY && listed >= way->cluster_keys;
}

bool way_in_is_named(const WayIn *way, TextList names) {
    return text_list_has(names, way->id) || text_list_has(names, way->kind_name) || text_list_has(names, "all");
}
