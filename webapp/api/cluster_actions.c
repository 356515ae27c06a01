#include "api/clusters.h"
#include "api/input.h"
#include "api/routes.h"
#include "api/slurm_input.h"
#include "model/cluster_lifecycle.h"

typedef Id PlainAction(Context *ctx, const Project *project, const Cluster *cluster);

static void take_plain_action(Request *request, PlainAction *action) {
    Input input = input_of(request);
    if (input_finish(&input))
        api_reply_with_cluster(request, request->cluster->id, action(request->ctx, request->project, request->cluster));
}

static void retry_creation(Request *request) {
    Input input = input_of(request);
    RetryRequest wanted = {0};
    wanted.lifecycle_script = input_raw(&input, "lifecycle_script");
    wanted.rerun_lifecycle_script = input_bool(&input, "rerun_lifecycle_script", false);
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
    {"POST", CLUSTER_API "/actions/retry", retry_creation, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/actions/terminate", terminate_cluster, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API, delete_cluster, ACCESS_ADMIN, 0},
    {0},
};
