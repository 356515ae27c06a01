// An operator's dialogs: reserve, change and end.
#include <inttypes.h>
#include <string.h>

#include "model/billing/credit.h"
#include "model/billing/private_cluster.h"
#include "model/catalog/plan.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/tables.h"

static const char *list_url(const Request *request) {
    return project_url(request->arena, request->project, "/private-clusters");
}

static const PrivateCluster *find(Request *request) {
    return private_cluster_find(request->ctx, request->project->id, request_parameter(request, "name"));
}

static void finish(Request *request, const char *verb, const PrivateCluster *reserved) {
    respond_redirect(request, list_url(request),
                     text_format(request->arena, "%s the Private Cluster %s.", verb, reserved->name));
}

static PrivateClusterRequest read_form(Request *request) {
    PrivateClusterRequest wanted = {
        .name = form_text(request->arena, &request->form, "name"),
        .plan = form_text(request->arena, &request->form, "plan"),
        .hourly_price = form_text(request->arena, &request->form, "hourly_price"),
        .ends_at = form_text(request->arena, &request->form, "ends_at"),
    };
    if (!text_to_int(form_text(request->arena, &request->form, "nodes"), 1, PRIVATE_NODE_LIMIT, &wanted.nodes))
        wanted.nodes = 0;
    return wanted;
}

static View *form_view(Request *request) {
    View *view = dialog_view(request, NAV_PRIVATE_CLUSTERS, list_url(request));
    field_add(request, view, "nodes", text_or(form_raw(&request->form, "nodes"), "1"));
    field_add_sent(request, view, "hourly_price");
    field_add_sent(request, view, "ends_at");
    view_set(view, "currency", currency_get(request->ctx));
    view_set(view, "credit_error", error_in_field(&request->ctx->error, "credit"));
    return view;
}

static void show_reserve(Request *request) {
    View *view = form_view(request);
    view_set(view, "project_name", request->project->name);
    field_add_sent(request, view, "name");
    View *field = field_add_sent(request, view, "plan");
    PlanList plans = plan_list(request->ctx);
    for (size_t i = 0; i < plans.count; i++) {
        const Plan *plan = &plans.items[i];
        View *choice = field_add_choice(field, plan->name, text_equal(form_raw(&request->form, "plan"), plan->name));
        view_format(choice, "label", "%s%s: %" PRId64 " free, %s an hour", plan->name,
                    plan->simulated ? " (simulated)" : "", plan->free_nodes,
                    money_format(request->arena, plan->hourly_price, NULL));
    }
    frame_send(request, "console/billing/private_clusters/reserve.cs", view);
}

static void reserve(Request *request) {
    PrivateClusterRequest wanted = read_form(request);
    const PrivateCluster *reserved = private_cluster_reserve(request->ctx, request->project->id, &wanted);
    if (reserved)
        finish(request, "Reserved", reserved);
    else
        show_reserve(request);
}

static const char *end_as_typed(Arena *arena, Time end) {
    const char *text = clock_iso(arena, end);
    return text && end % DAY_MS == 0 ? text_slice(arena, text, strcspn(text, "T")) : text;
}

static void send_change(Request *request, const PrivateCluster *reserved) {
    View *view = form_view(request);
    view_set(view, "reserved.name", reserved->name);
    view_set(view, "reserved.used", text_count(request->arena, reserved->used_nodes, "node"));
    if (request_is_read(request)) {
        field_add(request, view, "nodes", text_format(request->arena, "%" PRId64, reserved->nodes));
        field_add(request, view, "hourly_price", money_decimal(request->arena, reserved->node_hourly));
        field_add(request, view, "ends_at", end_as_typed(request->arena, reserved->ends_at));
    }
    frame_send(request, "console/billing/private_clusters/change.cs", view);
}

static void change(Request *request) {
    const PrivateCluster *reserved = find(request);
    if (!reserved)
        return;
    PrivateClusterRequest wanted = read_form(request);
    if (!request_is_read(request) && private_cluster_change(request->ctx, reserved->id, &wanted))
        finish(request, "Changed", reserved);
    else
        send_change(request, reserved);
}

static void send_end(Request *request, const PrivateCluster *reserved) {
    View *view = dialog_view(request, NAV_PRIVATE_CLUSTERS, list_url(request));
    view_set(view, "reserved.name", reserved->name);
    view_set(view, "reserved.nodes", text_count(request->arena, reserved->nodes, "node"));
    view_set(view, "dialog.obstacle", private_cluster_obstacle_to_end(request->arena, reserved));
    view_set_flag(view, "dialog.blocked", reserved->used_nodes > 0);
    frame_send(request, "console/billing/private_clusters/end.cs", view);
}

static void end(Request *request) {
    const PrivateCluster *reserved = find(request);
    if (!reserved)
        return;
    if (!request_is_read(request) && private_cluster_end(request->ctx, reserved->id))
        finish(request, "Ended", reserved);
    else
        send_end(request, reserved);
}

const Route private_cluster_dialog_routes[] = {
    {"GET", PROJECT_PATH "/private-clusters/new", show_reserve, ACCESS_OPERATOR, 0},
    {"POST", PROJECT_PATH "/private-clusters/new", reserve, ACCESS_OPERATOR, 0},
    {"GET", PROJECT_PATH "/private-clusters/{name}/change", change, ACCESS_OPERATOR, 0},
    {"POST", PROJECT_PATH "/private-clusters/{name}/change", change, ACCESS_OPERATOR, 0},
    {"GET", PROJECT_PATH "/private-clusters/{name}/end", end, ACCESS_OPERATOR, 0},
    {"POST", PROJECT_PATH "/private-clusters/{name}/end", end, ACCESS_OPERATOR, 0},
    {0},
};
