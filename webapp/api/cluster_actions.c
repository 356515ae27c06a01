#include "api/clusters.h"
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "api/slurm_input.h"
#include "model/clusters/cluster_lifecycle.h"

typedef Id PlainAction(Context *ctx, const Project *project, const Cluster *cluster);

static void take_plain_action(Request *request, PlainAction *action) {
    Input input = input_of(request);
    if (input_finish(&input))
        api_reply_with_cluster(request, request->cluster->id, action(request->ctx, request->project, request->cluster));
}

static LifecycleScriptChange input_script(Request *request, Input *input) {
    LifecycleScriptChange change = {.text = input_raw(input, "lifecycle_script")};
    change.skip =
        input_bool(input, "skip_lifecycle_script", lifecycle_script_is_skipped(request->ctx, request->cluster->id));
    change.rerun = input_bool(input, "rerun_lifecycle_script", false);
    return change;
}

static void get_script(Request *request) {
    const char *script = lifecycle_script_read(request->ctx, request->project, request->cluster->id);
    reply(request, 200,
          json_pack("{s:s?, s:b}", "lifecycle_script", text_or(script, NULL), "skip_lifecycle_script",
                    lifecycle_script_is_skipped(request->ctx, request->cluster->id)));
}

static void change_script(Request *request) {
    Input input = input_of(request);
    LifecycleScriptChange change = input_script(request, &input);
    if (input_finish(&input) && lifecycle_script_change(request->ctx, request->project, request->cluster, &change))
        get_script(request);
}

static void retry_creation(Request *request) {
    Input input = input_of(request);
    RetryRequest wanted = {.script = input_script(request, &input)};
    wanted.slurm = input_slurm(&input);
    if (input_finish(&input))
        api_reply_with_cluster(request, request->cluster->id,
                               cluster_retry(request->ctx, request->project, request->cluster, &wanted));
}

static void terminate_cluster(Request *request) {
    take_plain_action(request, cluster_terminate);
}

static void delete_cluster(Request *request) {
    take_plain_action(request, cluster_delete);
}

const Route api_cluster_action_routes[] = {
    {"GET", CLUSTER_API "/lifecycle-script", get_script, ACCESS_ADMIN, 0},
    {"PUT", CLUSTER_API "/lifecycle-script", change_script, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/retry", retry_creation, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/terminate", terminate_cluster, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API, delete_cluster, ACCESS_ADMIN, 0},
    {0},
};
