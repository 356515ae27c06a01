#include "model/alerts/alert_round.h"

#include "model/alerts/alert.h"
#include "model/alerts/alert_incident.h"
#include "model/alerts/alert_message.h"
#include "model/alerts/alert_signal.h"

#define OVERFLOW_SUBJECT "and more"
#define SUMMARY(parameter) "left(regexp_replace(" parameter ", '[[:cntrl:]]+', ' ', 'g'), 1500)"

// One rule on one cluster, or on the project.
typedef struct {
    Row rule;
    SignalScope *scope;
    LIST_OF(Row) open;
} Watch;

static const Finding *finding_about(const Observation *seen, const char *subject) {
    FOR_EACH (finding, seen->findings)
        if (text_equal(finding->subject, subject))
            return finding;
    return NULL;
}

static bool is_open(const Watch *watch, const char *subject) {
    for (size_t i = 0; i < watch->open.count; i++)
        if (text_equal(row_text(watch->open.items[i], "subject"), subject))
            return true;
    return false;
}

static void open_alert(Context *ctx, const Watch *watch, const Finding *finding) {
    db_run(
        ctx,
        "insert into alerts (project_id, cluster_id, rule_id, rule, signal, subject, parts, incident_id, needs, since,"
        " fired_at, summary) select project_id, $2, id, name, signal, $3, $6, $7, $8, $5,"
        "  case when duration_minutes = 0 or $9 then $5::timestamptz end, " SUMMARY(
            "$4") " from alert_rules where id = $1 on conflict do nothing",
        PARAMS(row_text(watch->rule, "id"), DB_ID(watch->scope->cluster_id), finding->subject, finding->summary,
               DB_TIME(ctx->now), DB_INT(finding->parts), DB_ID(finding->incident_id),
               db_array(ctx->arena, finding->needs), DB_BOOL(finding->is_urgent)));
}

// Bounds the alerts of one rule, so that a fault on every node does not flood the channels. Subjects past the limit
// share one overflow alert. While that is open, none gets its own until all fit, or an ebbing flood would keep firing.
static void admit(Context *ctx, const Watch *watch, Observation *seen) {
    LIST_OF(Finding) news = {0};
    bool overflowing = is_open(watch, OVERFLOW_SUBJECT);
    bool unknown = false;
    size_t room = ALERT_SUBJECTS_LIMIT;
    for (size_t i = 0; i < seen->findings.count; i++) {
        const Finding *finding = &seen->findings.items[i];
        if (is_open(watch, finding->subject))
            room -= room > 0;
        else if (finding->summary)
            *LIST_PUSH(ctx->arena, &news) = *finding;
        else
            unknown = true;
    }
    size_t admitted = news.count <= room ? news.count : overflowing ? 0 : room;
    for (size_t i = 0; i < admitted; i++)
        open_alert(ctx, watch, &news.items[i]);
    Finding rest = {.subject = OVERFLOW_SUBJECT};
    if (admitted < news.count)
        rest.summary = text_format(ctx->arena, "The same holds for %zu more, such as %s", news.count - admitted,
                                   news.items[admitted].subject);
    if (rest.summary && !overflowing)
        open_alert(ctx, watch, &rest);
    if (rest.summary || unknown)
        *LIST_PUSH(ctx->arena, &seen->findings) = rest;
}

// It is sent again when a person is needed for something further, or when it passes on to the worker's next incident.
static void follow_incident(Context *ctx, Row alert, const Finding *finding) {
    const char *needs = db_array(ctx->arena, finding->needs);
    bool is_another = finding->incident_id && finding->incident_id != row_int(alert, "incident_id");
    if (is_another || !text_equal(needs, db_array(ctx->arena, row_texts(alert, "needs"))))
        db_run(ctx,
               "update alerts set needs = $2, incident_id = coalesce($3, incident_id),"
               " has_grown = has_grown or announced and (not $2 <@ needs or (incident_id <> $3) is true) where id = $1",
               PARAMS(row_text(alert, "id"), needs, DB_ID(finding->incident_id)));
}

static void resolve(Context *ctx, const char *id) {
    db_run(ctx, "update alerts set ended_at = $2, outcome = 'Resolved' where id = $1", PARAMS(id, DB_TIME(ctx->now)));
}

// Moves one open alert on. One that has fired is resolved only when its subject is seen to be well: missing data keeps
// it firing, or a node that went silent would be reported as mended.
static void follow(Context *ctx, const Watch *watch, Row alert, const Observation *seen) {
    const Finding *finding = finding_about(seen, row_text(alert, "subject"));
    const char *id = row_text(alert, "id");
    bool has_fired = !row_is_null(alert, "fired_at");
    if (finding && finding->summary) {
        Time wait_ms = finding->is_urgent ? 0 : row_int(watch->rule, "duration_minutes") * MINUTE_MS;
        bool fires = !has_fired && ctx->now - row_time(alert, "since") >= wait_ms;
        if (fires || !text_equal(finding->summary, row_text(alert, "summary")))
            db_run(ctx,
                   "update alerts set summary = " SUMMARY(
                       "$2") ", fired_at = coalesce(fired_at, $3)"
                             " where id = $1 and ($3::timestamptz is not null or summary <> " SUMMARY("$2") ")",
                   PARAMS(id, finding->summary, DB_TIME(fires ? ctx->now : 0)));
        // The count never falls, so a GPU that comes and goes is news only once.
        if (finding->parts > row_int(alert, "parts"))
            db_run(ctx, "update alerts set parts = $2, has_grown = announced where id = $1",
                   PARAMS(id, DB_INT(finding->parts)));
        follow_incident(ctx, alert, finding);
        if (finding->is_over && has_fired)
            resolve(ctx, id);
    } else if (!has_fired) {
        // Time without data does not count towards the duration.
        db_run(ctx, "delete from alerts where id = $1", PARAMS(id));
    } else if (!finding && !seen->blind) {
        resolve(ctx, id);
    }
}

static void merge_incidents(Context *ctx, const Watch *watch, Observation *seen) {
    IncidentWatch incidents = {.rule_id = row_int(watch->rule, "id"),
                               .cluster_id = watch->scope->cluster_id,
                               .signal = row_text(watch->rule, "signal"),
                               .attached = row_texts(watch->rule, "attached"),
                               .is_soonest = row_bool(watch->rule, "is_soonest")};
    FOR_EACH (alert, watch->open)
        if (!row_is_null(*alert, "fired_at"))
            text_list_add(ctx->arena, &incidents.firing, row_text(*alert, "subject"));
    alert_incidents_merge(ctx, &incidents, seen);
}

static void evaluate(Context *ctx, Watch *watch, const AlertSignal *signal, Rows open) {
    FOR_EACH_ROW (alert, open)
        if (row_int(alert, "rule_id") == row_int(watch->rule, "id") &&
            row_int(alert, "cluster_id") == watch->scope->cluster_id)
            *LIST_PUSH(ctx->arena, &watch->open) = alert;
    bool is_watched = signal->of_project || signal->in_any_life || row_bool(watch->rule, "running");
    Observation seen = is_watched ? signal->observe(ctx, watch->scope, (int)row_int(watch->rule, "threshold"))
                                  : (Observation){.blind = true};
    if (row_bool(watch->rule, "running"))
        merge_incidents(ctx, watch, &seen);
    admit(ctx, watch, &seen);
    for (size_t i = 0; i < watch->open.count; i++)
        follow(ctx, watch, watch->open.items[i], &seen);
}

static void leave_cluster(Context *ctx, Id project_id, Row rule) {
    alert_end_all(ctx, project_id, row_int(rule, "id"), row_int(rule, "cluster_id"), "Cluster terminated");
    db_run(ctx, "delete from alert_attachments where rule_id = $1 and cluster_id = $2",
           PARAMS(row_text(rule, "id"), row_text(rule, "cluster_id")));
}

static void evaluate_project(Context *ctx, Id project_id, bool thorough) {
    DbParams params = PARAMS(DB_INT(project_id));
    Rows rules = db_query(
        ctx,
        "select r.*, t.cluster_id, c.status = 'running' as running,"
        "  c.status in ('terminating', 'deleting', 'terminated', 'deleted') as ended,"
        "  array_agg(r.signal) over (partition by t.cluster_id) as attached,"
        "  r.duration_minutes = min(r.duration_minutes) over (partition by t.cluster_id, r.signal) as is_soonest"
        " from alert_rules r left join alert_attachments t on t.rule_id = r.id"
        " left join clusters c on c.id = t.cluster_id where r.project_id = $1 order by c.id, r.id",
        params);
    Rows open = db_query(ctx, "select * from alerts where project_id = $1 and ended_at is null", params);
    SignalScope scope = {.project_id = project_id};
    FOR_EACH_ROW (rule, rules) {
        const AlertSignal *signal = alert_signal_named(row_text(rule, "signal"));
        if (scope.cluster_id != row_int(rule, "cluster_id"))
            scope = (SignalScope){.project_id = project_id, .cluster_id = row_int(rule, "cluster_id")};
        if (row_bool(rule, "ended"))
            leave_cluster(ctx, project_id, rule);
        else if (signal->of_project == !scope.cluster_id && (thorough || !signal->slow))
            evaluate(ctx, &(Watch){.rule = rule, .scope = &scope}, signal, open);
    }
    alert_message_announce(ctx, project_id);
}

static void trim(Context *ctx, Id project_id) {
    db_run(
        ctx,
        "delete from alerts where project_id = $1 and not announced and (ended_at < $2 or id in (select id from alerts"
        " where project_id = $1 and ended_at is not null order by ended_at desc, id desc offset $3))",
        PARAMS(DB_INT(project_id), DB_TIME(ctx->now - (Time)ALERT_HISTORY_DAYS * DAY_MS), DB_INT(ALERT_HISTORY_LIMIT)));
    db_run(ctx,
           "delete from alert_silences s using alert_rules r where r.id = rule_id and project_id = $1 and until < $2",
           PARAMS(DB_INT(project_id), DB_TIME(ctx->now)));
}

bool alert_round(Context *ctx, bool thorough) {
    Rows projects = db_query(ctx,
                             "select id from projects where $1 or id in (select project_id from alert_rules"
                             " join alert_attachments on rule_id = alert_rules.id) order by id",
                             PARAMS(DB_BOOL(thorough)));
    FOR_EACH_ROW (row, projects) {
        Id project_id = row_int(row, "id");
        db_begin(ctx);
        alert_lock(ctx, project_id);
        evaluate_project(ctx, project_id, thorough);
        if (thorough)
            trim(ctx, project_id);
        db_end(ctx);
    }
    return !failed(ctx);
}
