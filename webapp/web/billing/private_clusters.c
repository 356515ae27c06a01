// A project's Private Clusters, and an operator's dialogs for them.
#include <inttypes.h>
#include <string.h>

#include "model/billing/credit.h"
#include "model/billing/private_cluster.h"
#include "model/kit/preview.h"
#include "model/machines/machine_tenants.h"
#include "web/billing/fields.h"
#include "web/billing/routes.h"
#include "web/kit/kit.h"

static void add_card(Request *request, View *card, const PrivateCluster *reserved, const char *currency) {
    Arena *arena = request->arena;
    view_set(card, "name", reserved->name);
    view_set(card, "plan", reserved->plan);
    view_set_flag(card, "simulated", reserved->simulated);
    view_set_int(card, "nodes", reserved->nodes);
    view_set_int(card, "used", reserved->used_nodes);
    view_set_int(card, "free", reserved->free_nodes);
    if (reserved->missing_nodes)
        view_set(card, "missing", text_count(arena, reserved->missing_nodes, "node"));
    view_set(card, "hourly", money_format(arena, reserved->hourly, currency));
    view_set(card, "node_hourly", money_format(arena, reserved->node_hourly, currency));
    view_set_time(card, "created_at", reserved->created_at);
    view_set_time(card, "ends_at", reserved->ends_at);
    FOR_EACH_TEXT (cluster, reserved->clusters) {
        View *link = view_append(card, "clusters");
        view_set(link, "name", cluster);
        view_set(link, "url", cluster_url(arena, request->project, &(Cluster){.name = cluster}, "/details"));
    }
    if (request->project->role < ROLE_OPERATOR)
        return;
    const char *url = url_in_project(request, "/private-clusters/");
    view_format(card, "change_url", "%s%s/change", url, reserved->name);
    view_format(card, "end_url", "%s%s/end", url, reserved->name);
}

void page_show_private_clusters(Request *request) {
    View *view = frame_view(request, NAV_PRIVATE_CLUSTERS);
    PrivateClusterList list = private_cluster_list(request->ctx, request->project->id);
    const char *currency = currency_get(request->ctx);
    for (size_t i = 0; i < list.count; i++)
        add_card(request, view_append(view, "reservations"), &list.items[i], currency);
    if (request->project->role == ROLE_OPERATOR)
        view_set(view, "reserve_url", url_in_project(request, "/private-clusters/new"));
    frame_send(request, "console/billing/private_clusters/list.cs", view);
}

static const char *list_url(const Request *request) {
    return url_in_project(request, "/private-clusters");
}

static const PrivateCluster *find(Request *request) {
    return private_cluster_find(request->ctx, request->project->id, request_parameter(request, "name"));
}

static void finish(Request *request, const char *verb, const PrivateCluster *reserved) {
    respond_notice(request, list_url(request), "%s the Private Cluster %s.", verb, reserved->name);
}

static View *form_view(Request *request, const PrivateClusterRequest *values) {
    View *view = dialog_view(request, NAV_PRIVATE_CLUSTERS, list_url(request));
    fields_add(request, view, &RESERVATION_INPUT, &(ReservationRequest){.wanted = *values});
    view_set(view, "currency", currency_get(request->ctx));
    view_set(view, "credit_error", error_in_field(&request->ctx->error, "credit"));
    return view;
}

void page_show_reserve_private_cluster(Request *request) {
    View *view = form_view(request, &(PrivateClusterRequest){.nodes = 1});
    view_set(view, "project_name", request->project->name);
    View *field = field_add_sent(request, view, "plan");
    PlanList plans = tenants_plans_for(request->ctx, request->project->id);
    FOR_EACH (plan, plans) {
        preview_show(request->ctx, credit_prices_as_facts(request->ctx, plan));
        View *choice = field_add_choice(field, plan->name, text_equal(form_raw(&request->form, "plan"), plan->name));
        view_format(choice, "label", "%s%s: %" PRId64 " free, %s an hour", plan->name,
                    plan->simulated ? " (simulated)" : "", plan->free_nodes,
                    money_format(request->arena, plan->hourly_price, NULL));
    }
    frame_send(request, "console/billing/private_clusters/reserve.cs", view);
}

void page_reserve_private_cluster(Request *request) {
    ReservationRequest sent = {0};
    input_read(request, &RESERVATION_INPUT, &sent);
    const PrivateCluster *reserved = private_cluster_reserve(request->ctx, request->project->id, &sent.wanted);
    if (reserved)
        finish(request, "Reserved", reserved);
    else
        page_show_reserve_private_cluster(request);
}

static const char *end_as_typed(Arena *arena, Time end) {
    const char *text = clock_iso(arena, end);
    return text && end % DAY_MS == 0 ? text_slice(arena, text, strcspn(text, "T")) : text;
}

static void send_change(Request *request, const PrivateCluster *reserved) {
    View *view = form_view(
        request, &(PrivateClusterRequest){.nodes = reserved->nodes,
                                          .hourly_price = money_decimal(request->arena, reserved->node_hourly),
                                          .ends_at = end_as_typed(request->arena, reserved->ends_at)});
    view_set(view, "reserved.name", reserved->name);
    private_cluster_show(request->ctx, reserved);
    if (preview_is_outdated(request->ctx))
        view_format(view, "reserved.present", "%s at %s a node and hour, %s%s",
                    text_count(request->arena, reserved->nodes, "node"),
                    money_format(request->arena, reserved->node_hourly, currency_get(request->ctx)),
                    reserved->ends_at ? "until " : "with no end",
                    text_or(end_as_typed(request->arena, reserved->ends_at), ""));
    view_set(view, "reserved.used", text_count(request->arena, reserved->used_nodes, "node"));

    frame_send(request, "console/billing/private_clusters/change.cs", view);
}

void page_change_private_cluster(Request *request) {
    const PrivateCluster *reserved = find(request);
    if (!reserved)
        return;
    PrivateClusterRequest wanted = {0};
    if (input_read(request, &RESIZE_INPUT, &wanted) && private_cluster_change(request->ctx, reserved->id, &wanted))
        finish(request, "Changed", reserved);
    else
        send_change(request, reserved);
}

static void send_end(Request *request, const PrivateCluster *reserved) {
    View *view = dialog_view(request, NAV_PRIVATE_CLUSTERS, list_url(request));
    view_set(view, "reserved.name", reserved->name);
    private_cluster_show(request->ctx, reserved);
    view_set(view, "reserved.nodes", text_count(request->arena, reserved->nodes, "node"));
    view_set(view, "dialog.obstacle", private_cluster_obstacle_to_end(request->arena, reserved));
    view_set_flag(view, "dialog.blocked", reserved->used_nodes > 0);
    frame_send(request, "console/billing/private_clusters/end.cs", view);
}

void page_end_private_cluster(Request *request) {
    const PrivateCluster *reserved = find(request);
    if (!reserved)
        return;
    if (!request_is_read(request) && private_cluster_end(request->ctx, reserved->id))
        finish(request, "Ended", reserved);
    else
        send_end(request, reserved);
}
