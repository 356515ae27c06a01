#include "model/access/lockout.h"

#include "model/access/audit.h"
#include "model/installation/local_host.h"
#include "model/members/roster.h"
#include "model/nodes/node_part.h"

static const char *const KIND_NAMES[] = {"account", "sudo", "key"};

#define SAME_KEY(line) "split_part(" line ", ' ', 2) = split_part(l.public_key, ' ', 2)"

// clang-format off
#define IS_GIVEN_BACK                                                                                                  \
    "(exists (select from members m where m.cluster_id = l.cluster_id and m.login = l.login and case l.kind"           \
    "  when 'account' then m.access = 'active' when 'sudo' then m.sudo"                                                \
    "  else exists (select from unnest(m.keys || m.linked_keys) line where " SAME_KEY("line") ") end)"                 \
    " or l.login = 'root' and exists (select from cluster_ssh_keys ck join ssh_keys k on k.id = ck.key_id"             \
    "  where ck.cluster_id = l.cluster_id and " SAME_KEY("k.public_key") "))"
// clang-format on

// The margin is for an operation that began before the lockout's transaction had committed.
#define SELECT_LOCKOUTS                                                                                                \
    "select l.*, c.name as cluster, m.uid, m.cancel_jobs, exists (select from operations where cluster_id = c.id"      \
    "  and state = 'running' and started_at < l.created_at + interval '10 seconds') as may_be_undone"                  \
    " from lockouts l join clusters c on c.id = l.cluster_id"                                                          \
    " left join members m on m.cluster_id = c.id and m.login = l.login"

bool lockout_add(Context *ctx, Id cluster_id, LockoutKind kind, const char *login, const char *public_key,
                 const char *description) {
    return db_run(ctx,
                  "insert into lockouts (cluster_id, kind, login, public_key, description) values ($1, $2, $3, $4, $5)",
                  PARAMS(DB_INT(cluster_id), KIND_NAMES[kind], login, public_key, description));
}

bool lockouts_add_for_stray_keys(Context *ctx, TextList owners) {
    return db_run(
        ctx,
        "insert into lockouts (cluster_id, kind, login, public_key, description)"
        " select c.id, 'key', 'root', k.public_key, format('Any use of the key %s by root on %s', k.name, c.name)"
        " from ssh_keys k join clusters c using (project_id)"
        " where concat_ws(' ', k.owner_id, k.project_id) = any($1) and c.status not in ('terminated', 'deleted')"
        " and not exists (select from cluster_ssh_keys where cluster_id = c.id and key_id = k.id)"
        " and not exists (select from lockouts where cluster_id = c.id and login = 'root'"
        "  and public_key = k.public_key)",
        PARAMS(db_array(ctx->arena, owners)));
}

bool lockout_exists(Context *ctx, Id cluster_id, LockoutKind kind, const char *login, const char *public_key) {
    return db_exists(ctx,
                     "select from lockouts l where cluster_id = $1 and kind = $2 and login = $3"
                     " and (public_key is null or " SAME_KEY("$4::text") ")",
                     PARAMS(DB_INT(cluster_id), KIND_NAMES[kind], login, public_key));
}

static LockoutList read_lockouts(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    LockoutList lockouts = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &lockouts) = (Lockout){.id = row_int(row, "id"),
                                                      .cluster_id = row_int(row, "cluster_id"),
                                                      .cluster = row_text(row, "cluster"),
                                                      .kind = row_text(row, "kind"),
                                                      .login = row_text(row, "login"),
                                                      .uid = row_int(row, "uid"),
                                                      .public_key = row_text(row, "public_key"),
                                                      .description = row_text(row, "description"),
                                                      .fault = row_text(row, "fault"),
                                                      .cancels_jobs = row_bool(row, "cancel_jobs"),
                                                      .is_applied = row_bool(row, "is_applied"),
                                                      .may_be_undone = row_bool(row, "may_be_undone")};
    return lockouts;
}

LockoutList lockouts_on_their_way(Context *ctx, Id project_id) {
    return read_lockouts(ctx,
                         SELECT_LOCKOUTS " where not is_applied and c.project_id = coalesce($1, c.project_id)"
                                         " order by c.name, l.id",
                         PARAMS(DB_ID(project_id)));
}

// A node has no host name until it is set up for its cluster, and gets only the keys that are wanted after that.
LockoutList lockouts_due(Context *ctx) {
    db_run(ctx,
           "delete from lockouts l where " IS_GIVEN_BACK
           " or not exists (select from nodes where cluster_id = l.cluster_id and is_login and released_at is null"
           "  and hostname is not null)"
           " or login <> 'root' and not exists (select from members m where m.cluster_id = l.cluster_id"
           "  and m.login = l.login and (l.kind <> 'account' or m.applied < m.wanted or m.fault is not null))",
           NO_PARAMS);
    return read_lockouts(ctx, SELECT_LOCKOUTS " where $1 or not is_local_cluster(c.id) order by c.id, l.id",
                         PARAMS(DB_BOOL(local_host_is_here(ctx))));
}

TextList lockout_silent_nodes(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select n.name from nodes n join node_readings r on r.node_id = n.id"
                    " where n.cluster_id = $1 and n.released_at is null and r.fault is not null",
                    PARAMS(DB_INT(cluster_id)));
}

// An admin may have let the member in again while the script ran. Another pass then opens what it has shut.
bool lockout_record_done(Context *ctx, const Lockout *lockout, const char *outcome) {
    DbParams id = PARAMS(DB_INT(lockout->id));
    db_begin(ctx);
    Id project_id = db_int(ctx, "select project_id from clusters where id = $1 for no key update",
                           PARAMS(DB_INT(lockout->cluster_id)));
    if (db_change(ctx, "update lockouts set is_applied = true, fault = null where id = $1 and not is_applied", id))
        audit_record(ctx, project_id, "access.ended",
                     text_format(ctx->arena, "%s/%s", lockout->cluster, lockout->login),
                     text_format(ctx->arena, "%s. %s", lockout->description, outcome));
    if (db_exists(ctx, "select from lockouts l where id = $1 and login <> 'root' and " IS_GIVEN_BACK, id))
        roster_raise(ctx, project_id, lockout->cluster_id);
    if (text_equal(lockout->login, "root"))
        node_part_drop_root_key(ctx, lockout->cluster_id, lockout->public_key);
    if (!lockout->may_be_undone)
        db_run(ctx, "delete from lockouts where id = $1", id);
    return db_end(ctx);
}

bool lockout_record_fault(Context *ctx, const Lockout *lockout, const char *fault) {
    return db_run(ctx, "update lockouts set fault = $2 where id = $1", PARAMS(DB_INT(lockout->id), fault));
}
