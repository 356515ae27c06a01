#include "model/alerts/alert_silence.h"

#include "model/access/audit.h"

#define SELECT_SILENCES                                                                                                \
    "select s.*, r.project_id, r.name as rule, c.name as cluster, (select count(*) from alerts a"                      \
    "  where a.rule_id = s.rule_id and a.cluster_id is not distinct from s.cluster_id and a.ended_at is null"          \
    "   and a.fired_at is not null and coalesce(a.subject = s.subject, true)) as firing"                               \
    " from alert_silences s join alert_rules r on r.id = s.rule_id left join clusters c on c.id = s.cluster_id"        \
    " where s.until > $1 and r.project_id = $2"

static const char *coverage(Arena *arena, const char *subject, const char *cluster) {
    return text_format(arena, "%s of %s", text_or(subject, "Every subject"), text_or(cluster, "the project"));
}

bool alert_silence(Context *ctx, const Alert *alert, int64_t minutes, bool whole_rule) {
    if (minutes < 0 || minutes > SILENCE_MINUTES_LIMIT)
        return fail_field(ctx, "minutes", "Give a whole number of minutes up to %d, which is 30 days",
                          SILENCE_MINUTES_LIMIT);
    db_begin(ctx);
    alert_lock(ctx, alert->project_id);
    if (!db_exists(ctx, "select from alerts where id = $1 and ended_at is null", PARAMS(DB_INT(alert->id))))
        fail(ctx, ERROR_CONFLICT, "This alert has ended");
    db_run(
        ctx,
        "delete from alert_silences s using alerts a where a.id = $1 and s.rule_id = a.rule_id"
        " and s.cluster_id is not distinct from a.cluster_id and (s.subject = a.subject or s.subject is null and $2)",
        PARAMS(DB_INT(alert->id), DB_BOOL(whole_rule || !minutes)));
    if (minutes)
        db_run(
            ctx,
            "insert into alert_silences (rule_id, cluster_id, subject, until, created_by)"
            " select rule_id, cluster_id, case when not $2 then subject end, $3, $4"
            " from alerts where id = $1 and rule_id is not null",
            PARAMS(DB_INT(alert->id), DB_BOOL(whole_rule), DB_TIME(ctx->now + minutes * MINUTE_MS), ctx->actor.name));
    audit_record(ctx, alert->project_id, minutes ? "alert.silence" : "alert.unsilence", alert->rule,
                 text_format(ctx->arena, "%s%s%s",
                             coverage(ctx->arena, whole_rule ? NULL : alert->subject, alert->cluster),
                             minutes ? ", for " : "", minutes ? clock_duration(ctx->arena, minutes * MINUTE_MS) : ""));
    return db_end(ctx);
}

static Silence silence_from_row(Row row) {
    return (Silence){
        .id = row_int(row, "id"),
        .project_id = row_int(row, "project_id"),
        .rule = row_text(row, "rule"),
        .cluster = row_text(row, "cluster"),
        .subject = row_text(row, "subject"),
        .until = row_time(row, "until"),
        .created_by = row_text(row, "created_by"),
        .firing = row_int(row, "firing"),
    };
}

SilenceList silence_list(Context *ctx, Id project_id, Id cluster_id, const Listing *listing, int64_t *total) {
    Rows rows = listing_query_counted(
        ctx, listing, NULL, SELECT_SILENCES " and ($3::bigint is null or s.cluster_id = $3) order by s.id desc",
        PARAMS(DB_TIME(ctx->now), DB_INT(project_id), DB_ID(cluster_id)), total);
    SilenceList silences = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &silences) = silence_from_row(row);
    return silences;
}

const Silence *silence_find(Context *ctx, Id project_id, Id id) {
    Row row;
    if (!db_find(ctx, SELECT_SILENCES " and s.id = $3", PARAMS(DB_TIME(ctx->now), DB_INT(project_id), DB_INT(id)),
                 &row)) {
        fail(ctx, ERROR_NOT_FOUND, "This project has no such silence. It may have run out, or been lifted.");
        return NULL;
    }
    Silence *silence = ARENA_NEW(ctx->arena, Silence);
    *silence = silence_from_row(row);
    return silence;
}

bool silence_lift(Context *ctx, const Silence *silence) {
    db_begin(ctx);
    alert_lock(ctx, silence->project_id);
    if (db_change(ctx, "delete from alert_silences where id = $1", PARAMS(DB_INT(silence->id))))
        audit_record(ctx, silence->project_id, "alert.unsilence", silence->rule,
                     coverage(ctx->arena, silence->subject, silence->cluster));
    return db_end(ctx);
}
