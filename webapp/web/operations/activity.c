// Activity: a cluster's operations, with Retry, Cancel, Dismiss and Give Up.
#include "model/clusters/retry.h"
#include "model/installation/recovery.h"
#include "model/operations/output.h"
#include "web/clusters/actions.h"
#include "web/kit/kit.h"
#include "web/operations/operation_view.h"
#include "web/operations/routes.h"

enum {
    USUAL_OPERATIONS = 10,
    LISTED_OUTPUT_LIMIT = 4, // for each step; an operation's own page has them all
};

static void add_operation(Request *request, View *view, const Operation *operation, size_t output_limit) {
    operation_fill_steps(request, view_append(view, "operations"), operation, output_limit);
    view_set_flag(view, "changing", !operation_is_finished(operation));
}

void page_show_activity(Request *request) {
    Listing listing;
    if (!listing_from_query(request, USUAL_OPERATIONS, &listing))
        return;
    int64_t total = 0;
    OperationList operations = operation_list(request->ctx, request->cluster->id, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    View *view = cluster_dialog_view(request);
    FOR_EACH (operation, operations)
        add_operation(request, view, operation, LISTED_OUTPUT_LIMIT);
    view_set(view, "subject", request->cluster->name);
    if (total > USUAL_OPERATIONS || total > listing.limit)
        table_add_pager(request, view, &listing, total);
    frame_send(request, "console/operations/activity.cs", view);
}

void page_show_operation(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (!operation)
        return;
    View *view = cluster_dialog_view(request);
    view_set(view, "subject", request->cluster->name);
    view_set(view, "all_url", url_in_cluster(request, "/activity"));
    add_operation(request, view, operation, SIZE_MAX);
    frame_send(request, "console/operations/activity.cs", view);
}

void page_retry_operation(Request *request) {
    const Operation *operation = operation_of_request(request);
    // A creation is a purchase, so it goes through the dialog that shows the price.
    if (operation && text_equal(operation->kind, "create"))
        respond_redirect(request, url_in_cluster(request, "/actions/retry"), NULL);
    else if (operation && operation_retry(request->ctx, request->project, operation))
        action_finish(request, NULL);
}

static void send_cancel_dialog(Request *request, const Operation *operation) {
    View *view = cluster_dialog_view(request);
    view_set(view, "title", operation->title);
    if (operation_is_finished(operation)) {
        dialog_block(view, "This operation has already ended.");
    }
    view_set(view, "dialog.close_label", "Let it run");
    frame_send(request, "console/operations/cancel.cs", view);
}

void page_show_cancel_operation(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (operation)
        send_cancel_dialog(request, operation);
}

void page_cancel_operation(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (!operation)
        return;
    if (operation_cancel(request->ctx, operation))
        action_finish(request, NULL);
    else
        send_cancel_dialog(request, operation);
}

void page_dismiss_operation(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (operation && operation_dismiss(request->ctx, operation))
        action_finish(request, NULL);
}

void page_give_up(Request *request) {
    const Operation *operation = operation_of_request(request);
    if (!operation)
        return;
    if (!request_is_read(request) && recovery_give_up(request->ctx, request->project, operation)) {
        action_finish(request, NULL);
        return;
    }
    confirm_send(
        request, NAV_CLUSTERS, url_in_cluster(request, "/details"),
        &(Confirmation){
            .title = "Give Up What Was Not Adopted",
            .question = text_or(operation_error(request->ctx, operation, operation_reader(request)), operation->title),
            .effect = "Nothing changes now, but later changes go by the console's record. They cut "
                      "off the workers, members, partitions and keys that it lacks, which ends "
                      "their jobs, and bring back the rules and access that only it has.",
            .obstacle = recovery_give_up_obstacle(operation),
            .button = "Give Up",
            .is_destructive = true});
}
