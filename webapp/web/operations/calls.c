// The JSON calls. routes.c says what each takes and answers.
#include "model/clusters/retry.h"
#include "model/installation/recovery.h"
#include "web/kit/kit.h"
#include "web/operations/routes.h"

static const Operation *operation_of(Request *request) {
    return operation_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

void call_list_operations(Request *request) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    OperationList operations = operation_list(request->ctx, request->cluster->id, &listing, &total);
    REPLY_PAGE(request, operations, &listing, total, NULL);
}

void call_get_operation(Request *request) {
    REPLY(request, operation_of(request));
}

void call_cancel_operation(Request *request) {
    const Operation *operation = operation_of(request);
    if (operation && operation_cancel(request->ctx, operation))
        reply_queued(request, operation->id, NULL);
}

void call_retry_operation(Request *request) {
    const Operation *operation = operation_of(request);
    if (operation)
        reply_queued(request, operation_retry(request->ctx, request->project, operation), NULL);
}

void call_dismiss_operation(Request *request) {
    const Operation *operation = operation_of(request);
    reply_done(request, operation && operation_dismiss(request->ctx, operation));
}

void call_give_up_operation(Request *request) {
    const Operation *operation = operation_of(request);
    if (operation && recovery_give_up(request->ctx, request->project, operation))
        reply_queued(request, operation->id, NULL);
}
