#include "api/snapshot.h"

#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/jobs/job_action.h"
#include "model/monitoring/watch.h"

json_t *api_snapshot(Request *request, SnapshotSource source) {
    watch_note_viewer(request->ctx, request->cluster->id);
    Snapshot snapshot = snapshot_get(request->ctx, request->cluster->id, source);
    bool is_known = snapshot.fault || (snapshot.taken_at && !snapshot.abandoned);
    return json_pack("{s:o, s:o, s:o, s:s?, s:b}", "taken_at", json_time(snapshot.taken_at), "age_seconds",
                     snapshot.taken_at ? json_integer(snapshot.age_ms / SECOND_MS) : json_null(), "answering",
                     is_known ? json_boolean(!snapshot.fault) : json_null(), "fault", snapshot.fault, "awaited",
                     snapshot.awaited && watch_covers(request->cluster->status));
}

void api_reply_with_task(Request *request, const Task *task) {
    if (task)
        reply(request, 202, request->dry_run ? json_object() : json_pack("{s:I}", "task", (json_int_t)task->id));
}

static void ask_refresh(Request *request) {
    Input input = input_of(request);
    if (input_finish(&input) && watch_ask_refresh(request->ctx, request->cluster->id))
        reply(request, 202, json_object());
}

static void get_task(Request *request) {
    const Task *task =
        job_task_find(request->ctx, request->project, request->cluster, request_id_parameter(request, "id"));
    if (task)
        reply(request, 200,
              json_pack("{s:I, s:s, s:s, s:s?, s:s?, s:o, s:o}", "id", (json_int_t)task->id, "state", task->state,
                        "node", task->request.node, "output", task->output, "error", task->error, "created_at",
                        json_time(task->created_at), "finished_at", json_time(task->finished_at)));
}

const Route api_snapshot_routes[] = {
    {"POST", CLUSTER_API "/refresh", ask_refresh, ACCESS_VIEWER, 0},
    {"GET", CLUSTER_API "/tasks/{id}", get_task, ACCESS_RESEARCHER, 0},
    {0},
};
