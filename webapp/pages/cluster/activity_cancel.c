#include "pages/actions/action.h"
#include "pages/cluster/operation_view.h"
#include "pages/tables.h"

static void send_dialog(Request *request, const Operation *operation) {
    View *view = cluster_dialog_view(request);
    view_set(view, "title", operation->title);
    if (operation_is_finished(operation)) {
        view_set(view, "dialog.obstacle", "This operation has already ended.");
        view_set_flag(view, "dialog.blocked", true);
    }
    view_set(view, "dialog.close_label", "Let it run");
    frame_send(request, "console/operations/cancel.cs", view);
}

static void show_dialog(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (operation)
        send_dialog(request, operation);
}

static void cancel(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (!operation)
        return;
    if (operation_cancel(request->ctx, operation))
        action_finish(request, NULL);
    else
        send_dialog(request, operation);
}

const Route activity_cancel_routes[] = {
    {"GET", CLUSTER_PATH "/activity/{id}/cancel", show_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/activity/{id}/cancel", cancel, ACCESS_ADMIN, 0},
    {0},
};
