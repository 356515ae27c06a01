#include "api/operations.h"

#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/clusters/cluster_lifecycle.h"
#include "model/installation/recovery.h"

static json_t *step_to_json(const StepRecord *step) {
    json_t *outputs = json_array();
    for (size_t i = 0; i < step->outputs.count; i++) {
        const StepOutput *output = &step->outputs.items[i];
        json_t *exit_code = output->has_exited ? json_integer(output->exit_code) : json_null();
        json_array_append_new(outputs, json_pack("{s:s?, s:o, s:s}", "node", text_or(output->node, NULL), "exit_code",
                                                 exit_code, "output", output->output));
    }
    return json_pack("{s:s, s:s?, s:s, s:s, s:i, s:i, s:o, s:o, s:o}", "name", step->name, "note", step->note, "title",
                     step->title, "state", step->state, "nodes_total", step->nodes_total, "nodes_done",
                     step->nodes_done, "started_at", json_time(step->started_at), "finished_at",
                     json_time(step->finished_at), "outputs", outputs);
}

static json_t *operation_to_json(const Operation *operation) {
    json_t *object = json_object();
    json_object_set_new(object, "id", json_integer(operation->id));
    json_object_set_new(object, "kind", json_text(operation->kind));
    json_object_set_new(object, "title", json_text(operation->title));
    json_object_set_new(object, "cluster", json_text(operation->cluster));
    json_object_set_new(object, "state", json_text(operation_state_name(operation->state)));
    json_object_set_new(object, "error", json_text(operation->error));
    json_object_set_new(object, "advice", json_text(operation->advice));
    json_object_set_new(object, "requested_by", json_text(operation->requested_by));
    json_object_set_new(object, "created_at", json_time(operation->created_at));
    json_object_set_new(object, "started_at", json_time(operation->started_at));
    json_object_set_new(object, "finished_at", json_time(operation->finished_at));
    return object;
}

static const Operation *operation_of(Request *request) {
    return operation_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

static void list_operations(Request *request) {
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    int64_t total;
    OperationList operations = operation_list(request->ctx, request->cluster->id, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < operations.count; i++)
        json_array_append_new(items, operation_to_json(&operations.items[i]));
    reply_page(request, items, &listing, total);
}

void reply_operation(Request *request, const Operation *operation) {
    if (!operation)
        return;
    StepRecordList steps = operation_steps(request->ctx, operation->id, true);
    json_t *items = json_array();
    for (size_t i = 0; i < steps.count; i++)
        json_array_append_new(items, step_to_json(&steps.items[i]));
    json_t *object = operation_to_json(operation);
    json_object_set_new(object, "steps", items);
    reply(request, 200, object);
}

static void get_operation(Request *request) {
    reply_operation(request, operation_of(request));
}

static void cancel_operation(Request *request) {
    Input input = input_of(request);
    const Operation *operation = operation_of(request);
    if (operation && input_finish(&input) && operation_cancel(request->ctx, operation))
        reply_accepted(request, operation->id, json_object());
}

static void retry_operation(Request *request) {
    Input input = input_of(request);
    const Operation *operation = operation_of(request);
    if (operation && input_finish(&input))
        reply_accepted(request, operation_retry(request->ctx, request->project, operation), json_object());
}

static void give_up_operation(Request *request) {
    Input input = input_of(request);
    const Operation *operation = operation_of(request);
    if (operation && input_finish(&input) && recovery_give_up(request->ctx, request->project, operation))
        reply_accepted(request, operation->id, json_object());
}

const Route api_operation_routes[] = {
    {"GET", CLUSTER_API "/operations", list_operations, ACCESS_VIEWER, 0},
    {"GET", PROJECT_API "/operations/{id}", get_operation, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/operations/{id}/cancel", cancel_operation, ACCESS_ADMIN, 0},
    {"POST", PROJECT_API "/operations/{id}/retry", retry_operation, ACCESS_ADMIN, 0},
    {"POST", PROJECT_API "/operations/{id}/give-up", give_up_operation, ACCESS_ADMIN, 0},
    {0},
};
