#include "model/clusters/cluster_lifecycle.h"
#include "pages/actions/action.h"
#include "pages/kit/field.h"
#include "pages/tables.h"

static void show_dialog(Request *request) {
    View *view = action_dialog_view(request, ACTION_DELETE);
    if (!view)
        return;
    field_add_sent(request, view, "acknowledge");
    view_set_flag(view, "terminated", request->cluster->status == STATUS_TERMINATED);
    action_add_ending(request, view);
    frame_send(request, "console/clusters/actions/delete.cs", view);
}

// The cluster's own pages are about to vanish, so only the list is a page to go back to.
static const char *list_url(const Request *request) {
    const char *list = project_url(request->arena, request->project, "/clusters");
    const char *back = dialog_back_url(request, list);
    return text_starts_with(back, text_format(request->arena, "%s?", list)) ? back : list;
}

static void delete_cluster(Request *request) {
    if (!text_equal(form_raw(&request->form, "acknowledge"), "yes"))
        fail_field(request->ctx, "acknowledge", "Tick the box to confirm");
    else if (cluster_delete(request->ctx, request->project, request->cluster))
        respond_redirect(request, list_url(request),
                         text_format(request->arena, "Deletion of %s was requested.", request->cluster->name));
    if (failed(request->ctx))
        show_dialog(request);
}

const Route delete_routes[] = {
    {"GET", CLUSTER_PATH "/actions/delete", show_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/actions/delete", delete_cluster, ACCESS_ADMIN, 0},
    {0},
};
