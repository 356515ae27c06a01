#include "model/clusters/action.h"
#include "model/clusters/project_summary.h"
#include "model/monitoring/snapshot.h"
#include "web/clusters/routes.h"
#include "web/kit/kit.h"

enum {
    USUAL_ROWS = 25
};

static const Column COLUMNS[] = {
    {"Cluster Name", "name", NULL},
    {"Created By", "created_by", "secondary"},
    {"Plan", "plan", "secondary"},
    {"No of Nodes", "workers", "number secondary"},
    {"Created At", "created_at", "secondary"},
    {"Connect", NULL, "center secondary"},
    {"Status", "status", NULL},
    {"Actions", NULL, "center"},
};

// A row only links to its Actions menu, so the list costs the same however many actions there are.
static void add_row(Request *request, View *view, const Cluster *cluster, bool unanswering) {
    View *row = view_append(view, "clusters");
    view_set(row, "name", cluster->name);
    view_set(row, "url", cluster_url(request->arena, request->project, cluster, ""));
    view_set(row, "created_by", cluster->created_by);
    view_set(row, "plan", cluster->plan);
    view_set_flag(row, "private", cluster->private_cluster != NULL);
    view_set_flag(row, "simulated", cluster->simulated);
    view_set_int(row, "workers", cluster->workers);
    view_set_time(row, "created_at", cluster->created_at);
    view_set(row, "connect_obstacle", action_refusal(request->ctx, action_named("connect"), cluster));
    view_set(row, "trouble", unanswering ? snapshot_trouble(SOURCE_CONTROLLER) : NULL);
    present_status(row, cluster->status);
}

void page_show_clusters(Request *request) {
    Listing listing;
    if (!listing_from_query(request, USUAL_ROWS, &listing))
        return;
    Id project_id = request->project->id;
    ProjectSummary summary = project_summary(request->ctx, project_id);
    int64_t total;
    ClusterList clusters = cluster_list_briefly(request->ctx, project_id, &listing, &total);
    if (failed(request->ctx) || table_redirect_past_end(request, &listing, total))
        return;

    View *view = frame_view(request, NAV_CLUSTERS);
    FOR_EACH (cluster, clusters) {
        add_row(request, view, cluster, text_list_has(summary.unanswering, cluster->name));
        view_set_flag(view, "changing", status_info(cluster->status)->changing);
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), &listing);
    table_add_search(request, view, &listing, total);
    table_add_pager(request, view, &listing, total);
    view_set(view, "credit_warning", summary.credit_warning);
    view_set(view, "billing_url", url_in_project(request, "/billing"));
    view_set_flag(view, "may_connect", action_is_permitted(action_named("connect"), request->project));
    if (request->project->role >= ROLE_ADMIN)
        view_set(view, "create_url", url_in_project(request, "/create-cluster"));
    frame_send(request, "console/clusters/list.cs", view);
}
