#include "model/members/member.h"

#include "model/members/roster.h"
#include "model/volumes/volume.h"

#define FROM_MEMBERS                                                                                                   \
    " from (select m.*, u.name as user_name, array(select g.name from group_memberships gm"                            \
    "   join member_groups g on g.id = gm.group_id where gm.member_id = m.id order by gm.position) as groups"          \
    "  from members m left join users u on u.id = m.user_id where m.cluster_id = $1) m"
#define SELECT_MEMBERS "select m.*, " ROSTER_UNDER_WAY("$1") " as under_way" FROM_MEMBERS
#define MATCHING                                                                                                       \
    " where concat_ws(' ', login, user_name, mail, array_to_string(groups, ' ')) ilike $2 and ($3 = '' or $3 = any(groups))"

static const char *const ACCESS_NAMES[] = {"active", "disabled", "removing"};

const char *member_access_name(MemberAccess access) {
    return ACCESS_NAMES[access];
}

static Member member_from_row(Row row) {
    Member member = {
        .id = row_int(row, "id"),
        .login = row_text(row, "login"),
        .uid = row_int(row, "uid"),
        .home = row_text(row, "home"),
        .sudo = row_bool(row, "sudo"),
        .keys = row_texts(row, "keys"),
        .user = row_text(row, "user_name"),
        .linked_keys = row_texts(row, "linked_keys"),
        .mail = row_text(row, "mail"),
        .mail_fault = row_text(row, "mail_fault"),
        .groups = row_texts(row, "groups"),
        .access = (MemberAccess)text_index(row_text(row, "access"), ACCESS_NAMES, COUNT_OF(ACCESS_NAMES)),
        .cancel_jobs = row_bool(row, "cancel_jobs"),
        .pending = row_int(row, "wanted") > row_int(row, "applied"),
        .was_ready = row_bool(row, "was_ready"),
        .earlier_default = row_text(row, "earlier_default"),
        .earlier_open = row_texts(row, "earlier_open"),
        .created_at = row_time(row, "created_at"),
    };
    member.fault = roster_fault(member.pending, row_bool(row, "under_way"), row_text(row, "fault"));
    const char *settled = member.access == MEMBER_ACTIVE ? "ready" : member_access_name(member.access);
    member.state = roster_state(member.pending, member.fault, settled);
    return member;
}

static MemberList members_from_rows(Rows rows) {
    MemberList members = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(rows.arena, &members) = member_from_row(row);
    return members;
}

MemberList member_list(Context *ctx, Id cluster_id, const Listing *listing, int64_t *total) {
    return member_list_of_group(ctx, cluster_id, NULL, listing, total);
}

MemberList member_list_of_group(Context *ctx, Id cluster_id, const char *group, const Listing *listing,
                                int64_t *total) {
    static const Listing ALL = {0};
    listing = listing ? listing : &ALL;
    DbParams params =
        PARAMS(DB_INT(cluster_id), db_containing(ctx->arena, text_or(listing->search, "")), text_or(group, ""));
    const char *sql = SELECT_MEMBERS MATCHING " order by login";
    if (!total)
        return members_from_rows(listing_query(ctx, listing, sql, params));
    return members_from_rows(
        listing_query_counted(ctx, listing, "select count(*)" FROM_MEMBERS MATCHING, sql, params, total));
}

Member *member_find(Context *ctx, Id cluster_id, const char *login) {
    Rows rows = db_query(ctx, SELECT_MEMBERS " where login = $2", PARAMS(DB_INT(cluster_id), login));
    if (!rows.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such member in this cluster");
    return members_from_rows(rows).items;
}

Member *member_of_user(Context *ctx, Id cluster_id, Id user_id) {
    return members_from_rows(db_query(ctx, SELECT_MEMBERS " where user_id = $2 and access = 'active'",
                                      PARAMS(DB_INT(cluster_id), DB_INT(user_id))))
        .items;
}

bool member_homes_are_on(Context *ctx, Id cluster_id, const char *mount_path) {
    return db_exists(ctx, "select from members where cluster_id = $1 and starts_with(home, $2 || '/') limit 1",
                     PARAMS(DB_INT(cluster_id), mount_path));
}

const char *member_home_mount(Context *ctx, Id cluster_id, const char *home) {
    MountList mounts = mounts_of_cluster(ctx, cluster_id);
    const char *first = NULL;
    FOR_EACH (mount, mounts) {
        const char *path = mount->path;
        if (volume_is_read_only(&mount->volume))
            continue;
        if (home ? text_starts_with(home, text_format(ctx->arena, "%s/", path))
                 : member_homes_are_on(ctx, cluster_id, path))
            return path;
        first = first ? first : path;
    }
    return home ? NULL : first;
}

const char *member_obstacle(Context *ctx, const Cluster *cluster) {
    return member_home_mount(ctx, cluster->id, NULL)
               ? NULL
               : "Members' homes need a read-write volume, and this cluster has none. Mount one in the Volumes tab.";
}
