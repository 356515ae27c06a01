#include "pages/actions/action.h"
#include "pages/tables.h"

static void show_dialog(Request *request) {
    View *view = action_dialog_view(request, ACTION_CONNECT);
    if (!view)
        return;
    view_set(view, "ssh_command", cluster_ssh_command(request->arena, request->cluster));
    view_set(view, "fingerprint", request->cluster->host_key_fingerprint);
    frame_send(request, "console/actions/connect.cs", view);
}

const Route connect_routes[] = {
    {"GET", CLUSTER_PATH "/actions/connect", show_dialog, ACCESS_VIEWER, 0},
    {0},
};
