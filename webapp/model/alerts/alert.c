#include "model/alerts/alert.h"

#include <inttypes.h>

#include "model/alerts/alert_message.h"

#define SELECT_ALERTS                                                                                                  \
    "select a.*, c.name as cluster, p.simulated, c.status = 'deleted' as cluster_is_deleted,"                          \
    " case when a.ended_at is null then alert_silenced_until(a, $1) end as silenced_until"                             \
    " from alerts a left join clusters c on c.id = a.cluster_id left join plans p on p.id = c.plan_id"                 \
    " where a.fired_at is not null and a.project_id = $2"
#define OF_CLUSTER(parameter) " and (" parameter "::bigint is null or cluster_id = " parameter ")"

static Alert alert_from_row(Row row) {
    return (Alert){
        .id = row_int(row, "id"),
        .project_id = row_int(row, "project_id"),
        .cluster = row_text(row, "cluster"),
        .simulated = row_bool(row, "simulated"),
        .rule = row_text(row, "rule"),
        .signal = row_text(row, "signal"),
        .subject = row_text(row, "subject"),
        .summary = row_text(row, "summary"),
        .incident_id = row_bool(row, "cluster_is_deleted") ? 0 : row_int(row, "incident_id"),
        .fired_at = row_time(row, "fired_at"),
        .ended_at = row_time(row, "ended_at"),
        .outcome = row_text(row, "outcome"),
        .silenced_until = row_time(row, "silenced_until"),
    };
}

AlertList alert_list(Context *ctx, Id project_id, Id cluster_id, bool firing, const Listing *listing, int64_t *total) {
    const char *sql =
        firing ? SELECT_ALERTS OF_CLUSTER("$3") " and ended_at is null order by fired_at desc, a.id"
               : SELECT_ALERTS OF_CLUSTER("$3") " and ended_at is not null order by ended_at desc, a.id desc";
    DbParams params = PARAMS(DB_TIME(ctx->now), DB_INT(project_id), DB_ID(cluster_id));
    Rows rows = listing_query_counted(ctx, listing, NULL, sql, params, total);
    AlertList alerts = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &alerts) = alert_from_row(row);
    return alerts;
}

const Alert *alert_find(Context *ctx, Id project_id, Id id) {
    Row row;
    if (!db_find(ctx, SELECT_ALERTS " and a.id = $3", PARAMS(DB_TIME(ctx->now), DB_INT(project_id), DB_INT(id)),
                 &row)) {
        fail(ctx, ERROR_NOT_FOUND, "This project has no such alert");
        return NULL;
    }
    Alert *alert = ARENA_NEW(ctx->arena, Alert);
    *alert = alert_from_row(row);
    return alert;
}

bool alert_lock(Context *ctx, Id project_id) {
    return db_lock(ctx, text_format(ctx->arena, "alerts of %" PRId64, project_id));
}

bool alert_end_all(Context *ctx, Id project_id, Id rule_id, Id cluster_id, const char *outcome) {
    DbParams params = PARAMS(DB_INT(rule_id), DB_ID(cluster_id));
    db_run(ctx, "delete from alert_silences where rule_id = $1" OF_CLUSTER("$2"), params);
    db_run(ctx, "delete from alerts where rule_id = $1 and ended_at is null and fired_at is null" OF_CLUSTER("$2"),
           params);
    db_run(ctx,
           "update alerts set ended_at = $3, outcome = $4 where rule_id = $1 and ended_at is null" OF_CLUSTER("$2"),
           PARAMS(DB_INT(rule_id), DB_ID(cluster_id), DB_TIME(ctx->now), outcome));
    return alert_message_announce(ctx, project_id);
}
