#include "model/installation/recovery.h"

#include "base/settings.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/billing/billing.h"
#include "model/clusters/cluster_outcome.h"
#include "model/machines/machine_check.h"
#include "model/machines/machine_use.h"
#include "model/network/firewall.h"
#include "model/operations/step_log.h"

enum {
    MEMBER_ID_GAP = 500
};

int64_t recovery_take_fence(Context *ctx) {
    return db_int(ctx, "select nextval('fences')", NO_PARAMS);
}

// Moves every sequence past the numbers used since the backup. Nothing records those, but they rise more slowly than
// the clock. A reused id would hand a new cluster the nodes of a lost one, or a new volume another project's files.
static void outrun_lost_numbers(Context *ctx) {
    db_run(ctx,
           "select setval(sequencename::text, greatest(last_value, case sequencename"
           "  when 'fences' then extract(epoch from $1::timestamptz) * 1000000"
           "  else extract(epoch from $1::timestamptz - '2025-01-01Z') end)::bigint)"
           " from pg_sequences where schemaname = current_schema",
           PARAMS(DB_TIME(ctx->now)));
}

// Fails the operations that the backup has as unfinished. Each may have finished since, and to resume or undo it could
// end a job or erase a machine. Terminate and Delete go on: a machine that has passed to another cluster refuses them.
static void stop_operations(Context *ctx, OperationStopper *stop) {
    Rows rows = db_query(ctx,
                         "update operations set state = 'failed', finished_at = $1, fence = null, lease_until = null,"
                         "  error = 'The console was restored from a backup that was taken before this ended',"
                         "  advice = 'The nodes may have none, part or all of it. Retry it if it is still wanted.'"
                         " where state in ('queued', 'running', 'waiting') and kind not in ('terminate', 'delete')"
                         " returning id, kind, cluster_id",
                         PARAMS(DB_TIME(ctx->now)));
    FOR_EACH_ROW (row, rows) {
        step_log_stop(ctx, row_int(row, "id"), OPERATION_FAILED);
        stop(ctx, row_text(row, "kind"), row_int(row, "cluster_id"));
    }
    db_run(ctx, "update operations set fence = null, lease_until = null where state = 'running'", NO_PARAMS);
    db_run(ctx, "delete from tasks", NO_PARAMS);
}

// Sessions and password links may have been ended or used since the backup, and nobody saw whether the cause of an
// alert that had yet to fire lasted. A queued message under a day old is sent again, under the same id.
static void forget_what_has_lapsed(Context *ctx) {
    db_run(ctx, "delete from sessions", NO_PARAMS);
    db_run(ctx, "delete from password_links", NO_PARAMS);
    db_run(ctx, "delete from alerts where fired_at is null", NO_PARAMS);
    db_run(ctx,
           "update alert_deliveries set state = 'failed', finished_at = $1, result = 'Not sent again after a restore'"
           " where state = 'queued' and (is_test or created_at < $2)",
           PARAMS(DB_TIME(ctx->now), DB_TIME(ctx->now - DAY_MS)));
}

// Notes for each cluster the highest claim that the backup accounts for; a node that has seen a higher one has changed
// since. A running operation may have gone on under its claim, so that one does not count. A check that was already
// open keeps its number. This must run before the sequences are moved.
static void open_checks(Context *ctx) {
    db_run(ctx,
           "insert into restore_checks (cluster_id, last_fence) select id, least((select last_value from fences),"
           "  (select min(fence) - 1 from operations where cluster_id = c.id and state = 'running'))"
           " from clusters c where status in ('creating', 'initializing', 'running', 'failed')"
           " on conflict (cluster_id) do update set has_members = false",
           NO_PARAMS);
}

static void queue_checks(Context *ctx) {
    Rows clusters = db_query(
        ctx, "select id, project_id from clusters where status in ('running', 'failed') order by id", NO_PARAMS);
    FOR_EACH_ROW (row, clusters)
        operation_queue(ctx, &(OperationRequest){.kind = "recover",
                                                 .title = "Check after the console's restore",
                                                 .project_id = row_int(row, "project_id"),
                                                 .cluster_id = row_int(row, "id")});
    TextList machines = db_texts(ctx, "select id from machines where state in ('free', 'unchecked')", NO_PARAMS);
    if (machines.count)
        machines_queue_check(ctx, machines);
}

bool recovery_settle(Context *ctx, OperationStopper *stop) {
    Row restore;
    db_begin(ctx);
    if (db_find(
            ctx,
            "update restores set settled_at = $1, member_id_floor = $4::bigint + greatest($2::bigint,"
            "  (select max(id) from unix_ids where id between $2 and $3), (select max(member_id_floor) from restores))"
            " where settled_at is null returning backup_taken_at",
            PARAMS(DB_TIME(ctx->now), DB_INT(ctx->settings->first_member_id), DB_INT(ctx->settings->last_member_id),
                   DB_INT(MEMBER_ID_GAP)),
            &restore)) {
        open_checks(ctx);
        outrun_lost_numbers(ctx);
        stop_operations(ctx, stop);
        forget_what_has_lapsed(ctx);
        queue_checks(ctx);
        audit_record_done(ctx, 0, "backup.restore", clock_iso(ctx->arena, row_time(restore, "backup_taken_at")),
                          "What was done after that time is not in this log");
    }
    return db_end(ctx);
}

bool recovery_end_check(Context *ctx, Id cluster_id) {
    return db_run(ctx, "delete from restore_checks where cluster_id = $1", PARAMS(DB_INT(cluster_id))) &&
           firewall_catch_up(ctx, cluster_id);
}

const char *recovery_give_up_obstacle(const Operation *operation) {
    return text_equal(operation->kind, "recover") && operation->state == OPERATION_FAILED && operation->newest
               ? NULL
               : "Only a cluster's newest check after a restore can be given up, and only if it has failed.";
}

bool recovery_give_up(Context *ctx, const Project *project, const Operation *operation) {
    db_begin(ctx);
    if (project_require_role(ctx, project, ROLE_ADMIN) &&
        (!operation->cluster_id || cluster_lock(ctx, operation->cluster_id)))
        operation = operation_get(ctx, operation->id);
    if (!failed(ctx) && recovery_give_up_obstacle(operation))
        fail(ctx, ERROR_CONFLICT, "%s", recovery_give_up_obstacle(operation));
    if (!failed(ctx)) {
        recovery_end_check(ctx, operation->cluster_id);
        db_run(ctx, "update operations set state = 'cancelled', advice = 'An admin gave these up.' where id = $1",
               PARAMS(DB_INT(operation->id)));
        audit_record(ctx, project->id, "cluster.give_up", operation->cluster, operation->error);
    }
    return db_end(ctx);
}

void recovery_hold_machines(Context *ctx, const Cluster *cluster, NodeList nodes) {
    const char *reason = text_format(ctx->arena,
                                     "It left %s after the backup that was restored, and may now serve a cluster that "
                                     "Drover does not know. Cleaning would end that cluster's jobs.",
                                     cluster->name);
    FOR_EACH (node, nodes) {
        const Machine *machine = machine_of_node(ctx, node->id);
        if (machine)
            machine_hold(ctx, machine->id, reason);
    }
}

bool recovery_end_cluster(Context *ctx, const Cluster *cluster) {
    db_begin(ctx);
    cluster_lock(ctx, cluster->id);
    recovery_hold_machines(ctx, cluster, nodes_of_cluster(ctx, cluster->id));
    billing_stop(ctx, cluster);
    cluster_mark_terminated(ctx, cluster->id);
    recovery_end_check(ctx, cluster->id);
    audit_record(ctx, cluster->project_id, "cluster.found_ended", cluster->name,
                 "It ended at an unknown time after the restored backup, and is charged until now");
    return db_end(ctx);
}

const Machine *recovery_machine_at(Context *ctx, const Cluster *cluster, const char *address) {
    Id id = db_int(ctx,
                   "select m.id from machines m left join nodes n on n.id = m.node_id"
                   " where (n.cluster_id = $1 or n.id is null and m.plan_id = $2) and m.host_key is not null"
                   " and $3 in (n.address, coalesce(m.node_address, m.seen_address)) order by n.id limit 1",
                   PARAMS(DB_INT(cluster->id), DB_INT(cluster->plan_id), address));
    return id ? machine_get(ctx, id) : NULL;
}

bool recovery_knows_cluster(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from clusters where id = $1 and terminated_at is null", PARAMS(DB_INT(cluster_id)));
}
