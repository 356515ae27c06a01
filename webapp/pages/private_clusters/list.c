#include "model/billing/credit.h"
#include "model/billing/private_cluster.h"
#include "pages/kit/frame.h"
#include "pages/tables.h"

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
    for (size_t i = 0; i < reserved->clusters.count; i++) {
        View *link = view_append(card, "clusters");
        view_set(link, "name", reserved->clusters.items[i]);
        view_set(link, "url",
                 cluster_url(arena, request->project, &(Cluster){.name = reserved->clusters.items[i]}, "/details"));
    }
    if (request->project->role < ROLE_OPERATOR)
        return;
    const char *url = project_url(arena, request->project, "/private-clusters/");
    view_format(card, "change_url", "%s%s/change", url, reserved->name);
    view_format(card, "end_url", "%s%s/end", url, reserved->name);
}

static void show_list(Request *request) {
    View *view = frame_view(request, NAV_PRIVATE_CLUSTERS);
    PrivateClusterList list = private_cluster_list(request->ctx, request->project->id);
    const char *currency = currency_get(request->ctx);
    for (size_t i = 0; i < list.count; i++)
        add_card(request, view_append(view, "reservations"), &list.items[i], currency);
    if (request->project->role == ROLE_OPERATOR)
        view_set(view, "reserve_url", project_url(request->arena, request->project, "/private-clusters/new"));
    frame_send(request, "console/billing/private_clusters/list.cs", view);
}

const Route private_cluster_list_routes[] = {
    {"GET", PROJECT_PATH "/private-clusters", show_list, ACCESS_VIEWER, 0},
    {0},
};
