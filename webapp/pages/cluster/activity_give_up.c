#include "model/installation/recovery.h"
#include "pages/actions/action.h"
#include "pages/cluster/operation_view.h"
#include "pages/kit/confirm.h"
#include "pages/tables.h"

static void give_up(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (!operation)
        return;
    if (!request_is_read(request) && recovery_give_up(request->ctx, request->project, operation)) {
        action_finish(request, NULL);
        return;
    }
    confirm_send(request, NAV_CLUSTERS, cluster_url(request->arena, request->project, request->cluster, "/details"),
                 &(Confirmation){.title = "Give Up What Was Not Adopted",
                                 .question = text_or(operation->error, operation->title),
                                 .effect =
                                     "Nothing changes now, but later changes go by the console's record. They cut "
                                     "off the workers, members, partitions and keys that it lacks, which ends "
                                     "their jobs, and bring back the rules and access that only it has.",
                                 .obstacle = recovery_give_up_obstacle(operation),
                                 .button = "Give Up",
                                 .is_destructive = true});
}

const Route activity_give_up_routes[] = {
    {"GET", CLUSTER_PATH "/activity/{id}/give-up", give_up, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/activity/{id}/give-up", give_up, ACCESS_ADMIN, 0},
    {0},
};
