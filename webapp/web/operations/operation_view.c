#include "web/operations/operation_view.h"

#include <inttypes.h>

#include "model/clusters/lifecycle_script.h"
#include "model/clusters/retry.h"
#include "model/installation/recovery.h"
#include "model/operations/output.h"
#include "web/kit/kit.h"

enum {
    BANNER_OUTPUT_LIMIT = 3
};

static const StateLook LOOKS[] = {
    {"pending", {"Pending", "grey", "circle-dashed"}},
    {"queued", {"Queued", "amber", "clock"}},
    {"running", {"In progress", "amber", "loader-circle"}},
    {"waiting", {"Waiting", "amber", "clock"}},
    {"succeeded", {"Succeeded", "green", "circle-check"}},
    {"failed", {"Failed", "red", "circle-x"}},
    {"cancelled", {"Cancelled", "grey", "ban"}},
    {"skipped", {"Skipped", "grey", "circle-minus"}},
};

const Operation *operation_of_request(Request *request) {
    const Operation *operation =
        operation_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
    if (!operation || operation->cluster_id == request->cluster->id)
        return operation;
    fail(request->ctx, ERROR_NOT_FOUND, "This cluster has no such operation.");
    return NULL;
}

Role operation_reader(const Request *request) {
    return request->project ? request->project->role : ROLE_OPERATOR;
}

static void set_state(View *view, const char *state) {
    present_state(view_child(view, "state"), LOOKS, COUNT_OF(LOOKS), state);
}

static void set_duration(Request *request, View *view, Time start, Time end, bool under_way) {
    Time until = under_way ? request->ctx->now : end;
    if (start && until >= start)
        view_set(view, "duration", clock_duration(request->arena, until - start));
}

static bool may_have_stopped_at_script(Request *request, const Operation *operation) {
    static const char *const KINDS[] = {"create", "reconfigure", "replace", "scale-up", "update-image"};
    TextList kinds = {.items = (const char **)KINDS, .count = COUNT_OF(KINDS)};
    return operation_is_retryable(operation) && text_list_has(kinds, operation->kind) &&
           lifecycle_script_exists(request->ctx, operation->cluster_id);
}

// Only the editor helps with a configuration at fault. Retry stays beside it, since the fault may have been a node's.
static void offer_editor(Request *request, View *view, const Operation *operation) {
    if (operation->state != OPERATION_FAILED || !operation->newest || !text_equal(operation->kind, "configure"))
        return;
    int64_t version = json_get_int(json_parse(request->ctx, bytes_of(operation->parameters)), "version");
    view_set(view, "editor_url", url_in_cluster(request, "/actions/configure?from=%" PRId64, version));
}

static void fill_operation(Request *request, View *view, const Operation *operation) {
    bool finished = operation_is_finished(operation);
    view_set_int(view, "id", operation->id);
    view_set(view, "title", operation->title);
    view_set(view, "requested_by", text_or(operation->requested_by, "Drover"));
    view_set_time(view, "created_at", operation->created_at);
    view_set(view, "error", operation_error(request->ctx, operation, operation_reader(request)));
    view_set(view, "advice", operation->advice);
    view_set_flag(view, "finished", finished);
    view_set_flag(view, "cancelled", operation->state == OPERATION_CANCELLED);
    view_set_flag(view, "cancelling", !finished && operation->cancel_requested);
    view_set_flag(view, "newest", operation->newest);
    set_state(view, operation_state_name(operation->state));
    set_duration(request, view, operation->started_at, operation->finished_at, !finished);
    if (!operation->cluster_id)
        return;
    const char *activity_url = url_in_cluster(request, "/activity");
    const char *url = text_format(request->arena, "%s/%" PRId64, activity_url, operation->id);
    view_set(view, "url", url);
    if (request->project->role < ROLE_ADMIN)
        return;
    offer_editor(request, view, operation);
    if (may_have_stopped_at_script(request, operation))
        view_set(view, "script_url", url_in_cluster(request, "/lifecycle-script"));
    if (operation_is_retryable(operation) && text_equal(operation->kind, "create"))
        view_set(view, "retry_dialog_url", url_in_cluster(request, "/actions/retry"));
    else if (operation_is_retryable(operation))
        view_format(view, "retry_url", "%s/retry", url);
    if (!recovery_give_up_obstacle(operation))
        view_format(view, "give_up_url", "%s/give-up", url);
    if (!finished && operation->cancellable && !operation->cancel_requested)
        view_format(view, "cancel_url", "%s/cancel", url);
}

static void fill_step(Request *request, View *view, const StepRecord *step) {
    view_set(view, "title", step->title);
    view_set(view, "note", step->note);
    set_state(view, step->state);
    set_duration(request, view, step->started_at, step->finished_at, text_equal(step->state, "running"));
    view_set_flag(view, "running", text_equal(step->state, "running"));
    view_set_flag(view, "failed", text_equal(step->state, "failed"));
    if (step->nodes_total > 1)
        view_format(view, "nodes", "%d of %s", step->nodes_done, text_count(request->arena, step->nodes_total, "node"));
}

static void add_outputs(Request *request, View *view, const StepRecord *step, size_t limit, bool only_failures) {
    size_t count = 0;
    FOR_EACH (output, step->outputs) {
        if (output->has_exited && output->exit_code == 0 && (only_failures || !output->sealed))
            continue;
        if (count++ >= limit)
            continue;
        View *item = view_append(view, "outputs");
        view_set(item, "node", output->node);
        const char *text = step_output_text(request->ctx, output, operation_reader(request));
        view_set(item, "text", text);
        view_set_flag(item, "withheld", !text);
        if (!output->has_exited)
            view_set(item, "unfinished", text_equal(step->state, "running") ? "running" : "stopped");
        if (output->exit_code != 0)
            view_set_int(item, "exit_code", output->exit_code);
    }
    if (count > limit)
        view_set(view, "more", text_count(request->arena, (int64_t)(count - limit), "more node"));
}

void operation_fill_banner(Request *request, View *view, const Operation *operation) {
    fill_operation(request, view, operation);
    // A cluster that is not running has little else to show.
    view_set_flag(view, "unfolded", request->cluster->status != STATUS_RUNNING);
    StepRecordList steps = operation_steps(request->ctx, operation->id, operation_is_finished(operation));
    size_t done = 0;
    while (done < steps.count &&
           (text_equal(steps.items[done].state, "succeeded") || text_equal(steps.items[done].state, "skipped")))
        done++;
    if (done == steps.count)
        return;
    View *step = view_child(view, "step");
    fill_step(request, step, &steps.items[done]);
    // Cancel stops every node alike, so one stands for all.
    add_outputs(request, step, &steps.items[done], operation->state == OPERATION_CANCELLED ? 1 : BANNER_OUTPUT_LIMIT,
                true);
    view_format(step, "done", "%zu", done);
    view_format(step, "number", "%zu", done + 1);
    view_format(step, "total", "%zu", steps.count);
}

void operation_fill_steps(Request *request, View *view, const Operation *operation, size_t output_limit) {
    fill_operation(request, view, operation);
    StepRecordList steps = operation_steps(request->ctx, operation->id, true);
    for (size_t i = 0; i < steps.count; i++) {
        View *step = view_append(view, "steps");
        fill_step(request, step, &steps.items[i]);
        add_outputs(request, step, &steps.items[i], output_limit, false);
    }
}
