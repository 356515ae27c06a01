#include "model/cluster_lifecycle.h"
#include "pages/actions/action.h"
#include "pages/tables.h"

static void show_dialog(Request *request) {
    View *view = action_dialog_view(request, ACTION_RETRY);
    if (view)
        frame_send(request, "console/actions/retry.cs", view);
}

static void retry(Request *request) {
    if (cluster_retry(request->ctx, request->project, request->cluster, &(RetryRequest){0}))
        action_finish(request, NULL);
    else
        show_dialog(request);
}

const Route retry_routes[] = {
    {"GET", CLUSTER_PATH "/actions/retry", show_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/actions/retry", retry, ACCESS_ADMIN, 0},
    {0},
};
