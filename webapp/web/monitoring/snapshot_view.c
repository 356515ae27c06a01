#include "web/monitoring/snapshot_view.h"

#include <inttypes.h>

#include "model/jobs/job_action.h"
#include "model/monitoring/watch.h"
#include "web/kit/age.h"
#include "web/kit/kit.h"
#include "web/monitoring/routes.h"

enum {
    QUICK_POLL_MS = 700,
    SLOW_POLL_MS = 5 * SECOND_MS, // for data so old that no collector can be at work
    PATIENCE_MS = 10 * SECOND_MS,
};

Snapshot snapshot_add(Request *request, View *view, const char *name, SnapshotSource source) {
    Snapshot snapshot = snapshot_get(request->ctx, request->cluster->id, source);
    View *shown = view_child(view, name);
    if (snapshot.taken_at)
        age_set(request->arena, shown, "age", snapshot.age_ms);
    view_set_time(shown, "taken_at", snapshot.taken_at);
    view_set(shown, "trouble", snapshot.trouble);
    view_set(shown, "fault",
             snapshot.abandoned ? "No runner has asked Slurm since. If this lasts, tell an operator." : snapshot.fault);
    if (snapshot.awaited)
        view_set_int(shown, "poll", snapshot.age_ms > SNAPSHOT_ABANDONED_MS ? SLOW_POLL_MS : QUICK_POLL_MS);
    return snapshot;
}

static const char *url_leading_back(const Request *request, const char *rest, const char *back_url) {
    return url_with(request->arena, url_in_cluster(request, "%s", rest), &(Form){0}, "back", back_url);
}

const char *snapshot_refresh_url(const Request *request) {
    return url_leading_back(request, "/refresh", request->target);
}

void snapshot_await_task(Request *request, const Task *task, const char *back_url) {
    const char *rest = text_format(request->arena, "/tasks/%" PRId64, task->id);
    respond_redirect(request, url_leading_back(request, rest, back_url), NULL);
}

static const char *usual_back_url(const Request *request) {
    return url_in_cluster(request, "/overview");
}

// It reloads itself by a header, so it needs no script.
static void send_waiting_page(Request *request, const char *error) {
    View *view = dialog_view(request, NAV_CLUSTERS, usual_back_url(request));
    view_set(view, "cluster.name", request->cluster->name);
    view_set(view, "task_error", error);
    if (!error)
        response_add_header(request, "Refresh", "1");
    frame_send(request, "console/monitoring/waiting.cs", view);
}

static void go_back_when_fresh(Request *request, Time since) {
    if (request->ctx->now < since + PATIENCE_MS && watch_covers(request->cluster->status) &&
        snapshot_get(request->ctx, request->cluster->id, SOURCE_CONTROLLER).awaited)
        send_waiting_page(request, NULL);
    else
        respond_redirect(request, dialog_back_url(request, usual_back_url(request)), NULL);
}

void page_refresh(Request *request) {
    int64_t since;
    if (text_to_int(form_raw(&request->query, "since"), 1, request->ctx->now + PATIENCE_MS, &since))
        go_back_when_fresh(request, since);
    else if (watch_ask_refresh(request->ctx, request->cluster->id))
        respond_redirect(request,
                         url_with(request->arena, request->path, &request->query, "since",
                                  text_format(request->arena, "%" PRId64, request->ctx->now)),
                         NULL);
}

void page_await_task(Request *request) {
    const Task *task =
        job_task_find(request->ctx, request->project, request->cluster, request_id_parameter(request, "id"));
    if (task && task->finished && !task->error)
        go_back_when_fresh(request, task->finished_at);
    else if (task)
        send_waiting_page(request, task->error);
}

static const Field SNAPSHOT_FIELDS[] = {
    {"taken_at", AS(FIELD_TIME, Snapshot, taken_at)},
    {"age_seconds", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE},
    {"answering", COMPUTED(FIELD_FLAG), .flags = FIELD_NULLABLE,
     .about = "If false, the data is the last that was good."},
    {"fault", IN(Snapshot, fault), .flags = FIELD_NULLABLE},
    {"awaited", IN(Snapshot, awaited), .about = "A newer one is on its way: ask again shortly."},
    {0},
};
const Shape SNAPSHOT_ANSWER = {ANSWER("Snapshot", Snapshot), .fields = SNAPSHOT_FIELDS};

json_t *snapshot_json(Request *request, SnapshotSource source) {
    watch_note_viewer(request->ctx, request->cluster->id);
    Snapshot snapshot = snapshot_get(request->ctx, request->cluster->id, source);
    snapshot.awaited = snapshot.awaited && watch_covers(request->cluster->status);
    json_t *answer = json_of(request, &SNAPSHOT_ANSWER, &snapshot);
    if (snapshot.taken_at)
        JSON_SET(answer, "{sI}", "age_seconds", (json_int_t)(snapshot.age_ms / SECOND_MS));
    if (snapshot.fault || (snapshot.taken_at && !snapshot.abandoned))
        JSON_SET(answer, "{sb}", "answering", !snapshot.fault);
    return answer;
}

void reply_with_task(Request *request, const Task *task) {
    if (task)
        reply(request, json_pack("{so*}", "task", request->dry_run ? NULL : json_integer(task->id)));
}
