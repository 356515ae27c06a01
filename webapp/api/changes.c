// The actions of model/clusters/change.h. Each answers with the cluster and `preview`, which is all that a dry run is
// for.
#include "api/clusters.h"
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "api/snapshot.h"
#include "model/clusters/change.h"
#include "model/jobs/job.h"

static json_t *preview_to_json(Request *request, const ChangePlan *plan) {
    int64_t total = 0;
    JobList jobs = plan->vacated.count
                       ? job_list_at_risk(request->ctx, request->cluster->id, plan->vacated, JOBS_AT_RISK_ALL, &total)
                       : (JobList){0};
    json_t *items = json_array();
    for (size_t i = 0; i < jobs.count; i++)
        json_array_append_new(items, json_pack("{s:s, s:s, s:s}", "id", jobs.items[i].id, "name", jobs.items[i].name,
                                               "user", jobs.items[i].user));
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:I, s:o}", "title", plan->title, "restarts",
                     json_texts(plan->restarts), "effects", json_texts(plan->effects), "warnings",
                     json_texts(plan->warnings), "added", json_texts(plan->added), "vacated", json_texts(plan->vacated),
                     "jobs", items, "job_count", (json_int_t)total, "snapshot",
                     api_snapshot(request, SOURCE_CONTROLLER));
}

static bool read_change(Request *request, ChangeRequest *wanted) {
    Input input = input_of(request);
    *wanted = (ChangeRequest){.change = change_in_path(request->path), .when = input_text(&input, "when")};
    if (wanted->change == CHANGE_SSH_KEYS)
        wanted->ssh_keys = input_texts(&input, "ssh_keys");
    if (wanted->change == CHANGE_IMAGE)
        wanted->image = input_text(&input, "image");
    if (wanted->change == CHANGE_REPLACE)
        wanted->node = request_parameter(request, "node");
    if (wanted->change == CHANGE_SCALE) {
        wanted->workers = input_int(&input, "workers", -1);
        wanted->remove = input_texts(&input, "remove");
    }
    return input_finish(&input);
}

static void submit_change(Request *request) {
    Context *ctx = request->ctx;
    ChangeRequest wanted;
    const ChangePlan *plan = NULL;
    Id operation_id =
        read_change(request, &wanted) ? change_submit(ctx, request->project, request->cluster, &wanted, &plan) : 0;
    const Cluster *cluster = operation_id ? cluster_get(ctx, request->cluster->id) : NULL;
    if (!cluster)
        return;
    json_t *body = api_cluster_in_full(request, cluster);
    json_object_set_new(body, "preview", preview_to_json(request, plan));
    reply_accepted(request, operation_id, body);
}

const Route api_change_routes[] = {
    {"POST", CLUSTER_API "/actions/update-ssh-keys", submit_change, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/update-image", submit_change, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/scale", submit_change, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/restart-workers", submit_change, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/restart-cluster", submit_change, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/restart-login", submit_change, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/reconfigure", submit_change, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/nodes/{node}/replace", submit_change, ACCESS_ADMIN, 0},
    {0},
};
