#include "model/clusters/cluster_lifecycle.h"
#include "pages/actions/action.h"
#include "pages/cluster/operation_view.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

enum {
    USUAL_OPERATIONS = 10,
    LISTED_OUTPUT_LIMIT = 4, // for each step; an operation's own page has them all
};

static void add_operation(Request *request, View *view, const Operation *operation, size_t output_limit) {
    operation_fill_steps(request, view_append(view, "operations"), operation, output_limit);
    view_set_flag(view, "changing", !operation_is_finished(operation));
}

static void show_all(Request *request) {
    Listing listing;
    if (!listing_from_query(request, USUAL_OPERATIONS, &listing))
        return;
    int64_t total = 0;
    OperationList operations = operation_list(request->ctx, request->cluster->id, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    View *view = cluster_dialog_view(request);
    for (size_t i = 0; i < operations.count; i++)
        add_operation(request, view, &operations.items[i], LISTED_OUTPUT_LIMIT);
    view_set(view, "subject", request->cluster->name);
    if (total > USUAL_OPERATIONS || total > listing.limit)
        table_add_pager(request, view, &listing, total);
    frame_send(request, "console/operations/activity.cs", view);
}

static void show_one(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (!operation)
        return;
    View *view = cluster_dialog_view(request);
    view_set(view, "subject", request->cluster->name);
    view_set(view, "all_url", cluster_url(request->arena, request->project, request->cluster, "/activity"));
    add_operation(request, view, operation, SIZE_MAX);
    frame_send(request, "console/operations/activity.cs", view);
}

static void retry(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (operation && operation_retry(request->ctx, request->project, operation))
        action_finish(request, NULL);
}

const Route activity_routes[] = {
    {"GET", CLUSTER_PATH "/activity", show_all, ACCESS_VIEWER, 0},
    {"GET", CLUSTER_PATH "/activity/{id}", show_one, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_PATH "/activity/{id}/retry", retry, ACCESS_ADMIN, 0},
    {0},
};
