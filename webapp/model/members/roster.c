#include "model/members/roster.h"

#include "model/access/audit.h"
#include "model/operations/operation.h"

#define LAGGING_NODE                                                                                                   \
    "n.released_at is null and (n.joined_at is not null or not n.is_worker) and n.members_applied < c.members_wanted"

// The clusters that need another pass: a node that missed a change answers again, or a member who is being removed has
// no job left. Only what was seen since the last pass counts, and a follow-up that failed waits 15 minutes, or passes
// would repeat without a pause.
static const char DUE_AGAIN[] =
    "select c.id, c.project_id from clusters c join operations o"
    "  on o.id = (select max(id) from operations where cluster_id = c.id and kind = 'members')"
    " where c.status = 'running' and c.members_wanted > 0 and o.finished_at is not null"
    "  and not exists (select from operations where cluster_id = c.id and state in ('queued', 'running'))"
    "  and not exists (select from operations where cluster_id = c.id and kind = 'members' and state = 'failed'"
    "   and requested_by is null and finished_at > now() - interval '15 minutes')"
    "  and (exists (select from nodes n join node_readings r on r.node_id = n.id where n.cluster_id = c.id"
    "    and " LAGGING_NODE " and r.fault is null and r.read_at > o.finished_at)"
    "   or exists (select from members m join snapshots s on s.cluster_id = c.id and s.source = 'controller'"
    "    where m.cluster_id = c.id and m.access = 'removing' and s.taken_at > o.finished_at"
    "    and not exists (select from live_jobs j where j.cluster_id = c.id and j.user_name = m.login"
    "     and j.ended_at is null)))";

// Reuses an operation that is still queued. It cannot begin a step while this transaction holds the cluster, so it is
// sure to see this change.
static Id queue(Context *ctx, Id project_id, Id cluster_id) {
    Id queued = db_int(ctx, "select id from operations where cluster_id = $1 and kind = 'members' and state = 'queued'",
                       PARAMS(DB_INT(cluster_id)));
    return queued ? audit_await_operation(ctx, queued)
                  : operation_queue(ctx, &(OperationRequest){.kind = "members",
                                                             .title = "Update members and groups",
                                                             .project_id = project_id,
                                                             .cluster_id = cluster_id});
}

static int64_t next_version(Context *ctx, Id cluster_id) {
    return db_int(ctx, "update clusters set members_wanted = members_wanted + 1 where id = $1 returning members_wanted",
                  PARAMS(DB_INT(cluster_id)));
}

static RosterChange raise_version(Context *ctx, Id project_id, Id cluster_id) {
    int64_t version = next_version(ctx, cluster_id);
    return (RosterChange){version, queue(ctx, project_id, cluster_id)};
}

int64_t roster_raise(Context *ctx, Id project_id, Id cluster_id) {
    int64_t version = next_version(ctx, cluster_id);
    if (db_exists(ctx,
                  "select from clusters where id = $1 and status = 'running'"
                  " and id not in (select cluster_id from restore_checks where not has_members)",
                  PARAMS(DB_INT(cluster_id))))
        queue(ctx, project_id, cluster_id);
    return version;
}

RosterChange roster_begin(Context *ctx, const Project *project, const Cluster *cluster) {
    const Cluster *locked = project_require_role(ctx, project, ROLE_ADMIN) ? cluster_lock(ctx, cluster->id) : NULL;
    if (locked && locked->status == STATUS_RUNNING)
        return raise_version(ctx, project->id, cluster->id);
    if (locked)
        fail(ctx, ERROR_CONFLICT, "Members and groups can be changed when the cluster is running. Its status is %s.",
             status_info(locked->status)->label);
    return (RosterChange){0};
}

const char *roster_fault(bool pending, bool under_way, const char *recorded) {
    if (!pending)
        return recorded;
    return under_way ? NULL : "The change did not reach the cluster. See Activity, then retry or reconfigure.";
}

const char *roster_state(bool pending, const char *fault, const char *settled) {
    if (fault)
        return "failed";
    return pending ? "applying" : settled;
}

bool roster_is_used(Context *ctx, Id cluster_id) {
    return roster_version(ctx, cluster_id) > 0;
}

TextList roster_lagging_nodes(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select n.name from nodes n join clusters c on c.id = n.cluster_id where c.id = $1"
                    " and " LAGGING_NODE " and not " ROSTER_UNDER_WAY("$1") " order by n.id",
                    PARAMS(DB_INT(cluster_id)));
}

static void follow_keys(Context *ctx, Id project_id, Id cluster_id) {
    db_begin(ctx);
    RosterChange change = raise_version(ctx, project_id, cluster_id);
    db_run(ctx,
           "update members m set linked_keys = k.keys, wanted = $2 from member_user_keys k"
           " where k.member_id = m.id and m.cluster_id = $1 and m.linked_keys <> k.keys",
           PARAMS(DB_INT(cluster_id), DB_INT(change.version)));
    db_end(ctx);
}

bool roster_follow_up(Context *ctx) {
    db_begin(ctx);
    db_lock(ctx, "roster_follow_up");
    Rows rows = db_query(ctx,
                         "select id, project_id from clusters c where status = 'running' and exists (select"
                         "  from members m join member_user_keys k on k.member_id = m.id"
                         "  where m.cluster_id = c.id and m.user_id is not null and m.linked_keys <> k.keys)"
                         " and id not in (select cluster_id from restore_checks where not has_members)"
                         " order by id for no key update",
                         NO_PARAMS);
    for (size_t i = 0; i < rows.count; i++)
        follow_keys(ctx, row_int(rows_at(rows, i), "project_id"), row_int(rows_at(rows, i), "id"));
    rows = db_query(ctx, DUE_AGAIN, NO_PARAMS);
    FOR_EACH_ROW (row, rows)
        queue(ctx, row_int(row, "project_id"), row_int(row, "id"));
    return db_end(ctx);
}

bool roster_has_change(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from clusters where id = $1 and members_wanted > groups_applied",
                     PARAMS(DB_INT(cluster_id)));
}

int64_t roster_version(Context *ctx, Id cluster_id) {
    return db_int(ctx, "select members_wanted from clusters where id = $1", PARAMS(DB_INT(cluster_id)));
}

bool roster_record_node(Context *ctx, Id node_id, int64_t version) {
    return db_run(ctx, "update nodes set members_applied = $2 where id = $1", PARAMS(DB_INT(node_id), DB_INT(version)));
}

bool roster_record_member(Context *ctx, Id member_id, int64_t version, const char *fault) {
    return db_run(ctx,
                  "update members set applied = $2, fault = $3,"
                  " was_ready = was_ready or ($3::text is null and access = 'active' and wanted <= $2) where id = $1",
                  PARAMS(DB_INT(member_id), DB_INT(version), fault));
}

bool roster_record_group(Context *ctx, Id group_id, const char *fault) {
    return db_run(ctx, "update member_groups set fault = $2 where id = $1", PARAMS(DB_INT(group_id), fault));
}

bool roster_record_groups(Context *ctx, Id cluster_id, int64_t version) {
    return db_run(ctx, "update clusters set groups_applied = $2 where id = $1",
                  PARAMS(DB_INT(cluster_id), DB_INT(version)));
}

bool roster_record_adopted(Context *ctx, Id cluster_id) {
    return db_run(ctx,
                  "with raised as (update clusters set members_wanted = members_wanted + 1,"
                  "  groups_applied = members_wanted + 1 where id = $1 returning members_wanted as version),"
                  " on_nodes as (update nodes set members_applied = (table raised) where cluster_id = $1)"
                  " update members set wanted = (table raised), applied = (table raised), cancel_jobs = false"
                  " where cluster_id = $1",
                  PARAMS(DB_INT(cluster_id)));
}

bool roster_verify(Context *ctx, const Cluster *cluster) {
    if (roster_is_used(ctx, cluster->id))
        raise_version(ctx, cluster->project_id, cluster->id);
    return !failed(ctx);
}

bool roster_forget_member(Context *ctx, Id member_id, int64_t version) {
    return db_run(ctx, "delete from members where id = $1 and access = 'removing' and wanted <= $2",
                  PARAMS(DB_INT(member_id), DB_INT(version)));
}
