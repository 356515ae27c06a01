#include "model/alerts/alert_message.h"

#include <ctype.h>
#include <string.h>

#include "base/settings.h"
#include "db/db.h"
#include "model/alerts/alert_outbox.h"

enum {
    TITLE_SUBJECT_LIMIT = 60
};

// A title becomes a mail header, so it takes only the plainest of what nodes and users call things.
static bool suits_title(const char *subject) {
    for (const char *at = subject; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(" -_./+", *at))
            return false;
    return strlen(subject) <= TITLE_SUBJECT_LIMIT;
}

static const char *title_of(Arena *arena, Row row, const json_t *alerts) {
    const char *subject = json_get_text(json_array_get(alerts, 0), "subject");
    if (json_array_size(alerts) > 1 || !suits_title(subject))
        subject = text_count(arena, (int64_t)json_array_size(alerts), "alert");
    const char *word = row_bool(row, "firing") ? "Firing" : row_bool(row, "resolved") ? "Resolved" : "Ended";
    const char *cluster = row_text(row, "cluster");
    return text_format(arena, "%s: %s in %s%s%s (%s)", word, row_text(row, "rule"), row_text(row, "project"),
                       cluster ? "/" : "", text_or(cluster, ""), subject);
}

static json_t *message_new(Context *ctx, const char *event, const char *title, const char *project, const char *path) {
    const char *url = text_format(ctx->arena, "%s/projects/%s%s", ctx->settings->public_url, project, path);
    return JSON_MAKE(ctx->arena, "{s:s, s:s, s:s, s:s, s:n, s:n, s:n, s:b, s:[]}", "event", event, "title", title,
                     "url", url, "project", project, "cluster", "rule", "signal", "simulated_gpus", false, "alerts");
}

static const char *incident_url(Context *ctx, Row group, Row alert) {
    if (row_is_null(alert, "incident_id"))
        return NULL;
    return text_format(ctx->arena, "%s/projects/%s/clusters/%s/incidents/%s", ctx->settings->public_url,
                       row_text(group, "project"), row_text(group, "cluster"), row_text(alert, "incident_id"));
}

static json_t *alerts_of(Context *ctx, Row group) {
    Rows rows = db_query(ctx,
                         "with told as (update alerts set announced = ended_at is null, has_grown = false"
                         " where id = any($1) returning *)"
                         " select * from told order by id",
                         PARAMS(row_text(group, "ids")));
    json_t *alerts = json_keep(ctx->arena, json_array());
    FOR_EACH_ROW (row, rows)
        json_array_append_new(
            alerts, json_pack("{s:I, s:s, s:s, s:o, s:o, s:s?, s:s?}", "id", (json_int_t)row_int(row, "id"), "subject",
                              row_text(row, "subject"), "summary", row_text(row, "summary"), "fired_at",
                              json_time(row_time(row, "fired_at")), "ended_at", json_time(row_time(row, "ended_at")),
                              "outcome", row_text(row, "outcome"), "incident_url", incident_url(ctx, group, row)));
    return alerts;
}

static void announce(Context *ctx, Row group) {
    json_t *alerts = alerts_of(ctx, group);
    if (!json_array_size(alerts))
        return;
    const char *cluster = row_text(group, "cluster");
    bool firing = row_bool(group, "firing");
    // A cluster's tab is open only while it runs.
    const char *path = row_bool(group, "running") ? text_format(ctx->arena, "/clusters/%s/alerts", cluster)
                       : firing                   ? "/alerts"
                                                  : "/alert-history";
    json_t *message = message_new(ctx, firing ? "firing" : "ended", title_of(ctx->arena, group, alerts),
                                  row_text(group, "project"), path);
    json_object_update_new(message, json_pack("{s:s?, s:s, s:s, s:b, s:O}", "cluster", cluster, "rule",
                                              row_text(group, "rule"), "signal", row_text(group, "signal"),
                                              "simulated_gpus", row_bool(group, "simulated"), "alerts", alerts));
    Rows channels = db_query(ctx, "select channel_id from alert_rule_channels where rule_id = $1",
                             PARAMS(row_text(group, "rule_id")));
    FOR_EACH_ROW (row, channels)
        alert_outbox_add(ctx, row_int(row, "channel_id"), message, false);
}

// `announced` means that the channels last heard that the alert fires. So there is news where an open alert lacks it,
// or an ended one still has it, or one has grown since. An alert that began and ended within a silence is never sent.
bool alert_message_announce(Context *ctx, Id project_id) {
    // Ended alerts are sent first, since the same subject may already be firing again.
    Rows groups = db_query(
        ctx,
        "select a.rule_id, a.rule, a.signal, a.ended_at is null as firing, j.name as project, c.name as cluster,"
        "  c.status = 'running' as running, p.simulated, array_agg(a.id) as ids, bool_and(a.outcome = 'Resolved') as resolved"
        " from alerts a join projects j on j.id = a.project_id"
        " left join clusters c on c.id = a.cluster_id left join plans p on p.id = c.plan_id"
        " where a.project_id = $1 and a.fired_at is not null and (a.announced = (a.ended_at is not null) or a.has_grown)"
        "  and alert_silenced_until(a, $2) is null"
        " group by a.rule_id, a.rule, a.signal, firing, j.id, c.id, p.id order by firing, min(a.id)",
        PARAMS(DB_INT(project_id), DB_TIME(ctx->now)));
    FOR_EACH_ROW (row, groups)
        announce(ctx, row);
    return !failed(ctx);
}

const json_t *alert_message_for_test(Context *ctx, const char *project, const char *channel) {
    return message_new(ctx, "test", text_format(ctx->arena, "Test: the channel %s in %s", channel, project), project,
                       "/alert-channels");
}
