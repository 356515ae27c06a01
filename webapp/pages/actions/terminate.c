#include "model/clusters/cluster_lifecycle.h"
#include "pages/actions/action.h"
#include "pages/tables.h"

static void show_dialog(Request *request) {
    View *view = action_dialog_view(request, ACTION_TERMINATE);
    if (!view)
        return;
    action_add_ending(request, view);
    frame_send(request, "console/clusters/actions/terminate.cs", view);
}

static void terminate(Request *request) {
    if (cluster_terminate(request->ctx, request->project, request->cluster))
        action_finish(request, text_format(request->arena, "Termination of %s was requested.", request->cluster->name));
    else
        show_dialog(request);
}

const Route terminate_routes[] = {
    {"GET", CLUSTER_PATH "/actions/terminate", show_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/actions/terminate", terminate, ACCESS_ADMIN, 0},
    {0},
};
