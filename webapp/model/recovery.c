#include "model/recovery.h"

#include "base/settings.h"
#include "db/db.h"
#include "model/audit.h"
#include "model/billing.h"
#include "model/cluster_outcome.h"
#include "model/machine_check.h"
#include "model/machine_use.h"
#include "model/node_change.h"
#include "model/step_log.h"

enum {
    MEMBER_ID_GAP = 500,
    REPORTED_ID_LIMIT = 2000,
};

int64_t recovery_take_fence(Context *ctx) {
    return db_int(ctx, "select nextval('fences')", NO_PARAMS);
}

// Nothing records how far the counters had got, but they rise more slowly than the clock. An id that was used again
// would hand a new cluster the nodes of a lost one, or a new volume another project's files.
static void outrun_lost_numbers(Context *ctx) {
    db_run(ctx,
           "select setval(sequencename::text, greatest(last_value, case sequencename"
           "  when 'fences' then extract(epoch from $1::timestamptz) * 1000000"
           "  else extract(epoch from $1::timestamptz - '2025-01-01Z') end)::bigint)"
           " from pg_sequences where schemaname = current_schema",
           PARAMS(DB_TIME(ctx->now)));
}

// It may have finished since, and to go on from a step in its middle, or to undo it, could end a job or erase a
// machine. Terminate and Delete go on: a machine that has passed to another cluster refuses them.
static void stop_operations(Context *ctx, OperationStopper *stop) {
    Rows rows = db_query(ctx,
                         "update operations set state = 'failed', finished_at = $1, fence = null, lease_until = null,"
                         "  error = 'The console was restored from a backup that was taken before this ended',"
                         "  advice = 'The nodes may have none, part or all of it. Retry it if it is still wanted.'"
                         " where state in ('queued', 'running', 'waiting') and kind not in ('terminate', 'delete')"
                         " returning id, kind, cluster_id",
                         PARAMS(DB_TIME(ctx->now)));
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        step_log_stop(ctx, row_int(row, "id"), OPERATION_FAILED);
        stop(ctx, row_text(row, "kind"), row_int(row, "cluster_id"));
    }
    db_run(ctx, "update operations set fence = null, lease_until = null where state = 'running'", NO_PARAMS);
    db_run(ctx, "delete from tasks", NO_PARAMS);
}

// Sessions and links may have been ended or used since. Nobody saw whether an alert's cause lasted, and a message that
// waited for a day would have been given up. A younger one goes again, with the id by which a receiver knows it.
static void forget_what_has_lapsed(Context *ctx) {
    db_run(ctx, "delete from sessions", NO_PARAMS);
    db_run(ctx, "delete from password_links", NO_PARAMS);
    db_run(ctx, "delete from alerts where fired_at is null", NO_PARAMS);
    db_run(ctx,
           "update alert_deliveries set state = 'failed', finished_at = $1, result = 'Not sent again after a restore'"
           " where state = 'queued' and (is_test or created_at < $2)",
           PARAMS(DB_TIME(ctx->now), DB_TIME(ctx->now - DAY_MS)));
}

static void queue_checks(Context *ctx, int64_t last_fence) {
    const json_t *parameters = json_keep(ctx->arena, json_pack("{s:I, s:I}", "last_fence", (json_int_t)last_fence,
                                                               "first_fence", (json_int_t)recovery_take_fence(ctx)));
    Rows clusters =
        db_query(ctx, "select id, project_id from clusters where status = 'running' order by id", NO_PARAMS);
    for (size_t i = 0; i < clusters.count; i++)
        operation_queue(ctx, &(OperationRequest){.kind = "recover",
                                                 .title = "Check after the console's restore",
                                                 .project_id = row_int(rows_at(clusters, i), "project_id"),
                                                 .cluster_id = row_int(rows_at(clusters, i), "id"),
                                                 .parameters = parameters});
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
        int64_t last_fence = db_int(ctx, "select last_value from fences", NO_PARAMS);
        outrun_lost_numbers(ctx);
        stop_operations(ctx, stop);
        forget_what_has_lapsed(ctx);
        queue_checks(ctx, last_fence);
        audit_record(ctx, 0, "backup.restore", clock_iso(ctx->arena, row_time(restore, "backup_taken_at")),
                     "What was done after that time is not in this log");
    }
    return db_end(ctx);
}

static void hold_machines(Context *ctx, const Cluster *cluster, NodeList nodes) {
    const char *reason = text_format(ctx->arena,
                                     "It left %s after the backup that was restored, and may now serve a cluster that "
                                     "Drover does not know. Cleaning would end that cluster's jobs.",
                                     cluster->name);
    for (size_t i = 0; i < nodes.count; i++) {
        const Machine *machine = machine_of_node(ctx, nodes.items[i].id);
        if (machine)
            machine_hold(ctx, machine->id, reason);
    }
}

bool recovery_end_cluster(Context *ctx, const Cluster *cluster) {
    db_begin(ctx);
    cluster_lock(ctx, cluster->id);
    hold_machines(ctx, cluster, nodes_of_cluster(ctx, cluster->id));
    billing_stop(ctx, cluster);
    cluster_mark_terminated(ctx, cluster->id);
    audit_record(ctx, cluster->project_id, "cluster.found_ended", cluster->name,
                 "It ended at an unknown time after the restored backup, and is charged until now");
    return db_end(ctx);
}

bool recovery_drop_workers(Context *ctx, const Cluster *cluster, NodeList workers) {
    TextList names = node_names(ctx->arena, workers);
    db_begin(ctx);
    workers_remove(ctx, cluster->id, names);
    hold_machines(ctx, cluster, workers);
    for (size_t i = 0; i < workers.count; i++)
        node_mark_gone(ctx, workers.items[i].id);
    audit_record(ctx, cluster->project_id, "cluster.found_smaller", cluster->name, text_join(ctx->arena, names, ", "));
    return db_end(ctx);
}

TextList recovery_keep_unix_ids(Context *ctx, const Cluster *cluster, TextList entries, bool are_groups) {
    entries.count = entries.count > REPORTED_ID_LIMIT ? REPORTED_ID_LIMIT : entries.count;
    db_begin(ctx);
    db_lock(ctx, "unix_ids");
    TextList unknown = db_texts(
        ctx,
        "with found as (select part[1] as name, part[2]::integer as id"
        "  from unnest($3::text[]) entry, regexp_match(entry, '^([a-z][a-z0-9._-]{0,31})=([0-9]{1,9})$') part"
        "  where part is not null),"
        " kept as (insert into unix_ids (id, project_id, name, is_group) select id, $2, name, $4 from found"
        "  where id between $5 and $6 on conflict do nothing)"
        " select name from found except select login from members where cluster_id = $1"
        " except select name from member_groups where cluster_id = $1 order by 1",
        PARAMS(DB_INT(cluster->id), DB_INT(cluster->project_id), db_array(ctx->arena, entries), DB_BOOL(are_groups),
               DB_INT(ctx->settings->first_member_id), DB_INT(ctx->settings->last_member_id)));
    db_end(ctx);
    return unknown;
}

bool recovery_knows_cluster(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from clusters where id = $1 and terminated_at is null", PARAMS(DB_INT(cluster_id)));
}
