#include "web/clusters/tab.h"

#include "model/monitoring/watch.h"
#include "web/clusters/actions.h"
#include "web/clusters/gap_view.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/operations/operation_view.h"
#include "web/repair/incident_view.h"

#define EVERY_STATUS (~0U)
#define RUNNING IN_STATUS(STATUS_RUNNING)

enum {
    SWITCHER_LIMIT = 50
};

typedef struct {
    const char *name; // in URLs
    const char *label;
    Handler *show;
    const char *manual;
    unsigned statuses;
    const char *closed; // what it says in any other status
    bool watched;       // it shows what the collector brings, and Refresh asks for more
    bool dated;         // it starts with the age of the controller's snapshot
} Tab;

// Each of these is in the file of its tab.
Handler page_show_details, page_show_overview, page_show_nodes, page_show_jobs, page_show_monitoring,
    page_show_alerts_tab, page_show_logs, page_show_mounts, page_show_network, page_show_members;

// In the order of the row.
static const Tab TABS[] = {
    {"details", "Details", page_show_details, "/docs/statuses-and-actions", EVERY_STATUS, NULL, false, false},
    {"overview", "Cluster Overview", page_show_overview, "/docs/jobs#cluster-overview", RUNNING,
     "Cluster overview is available when the cluster is running.", true, true},
    {"nodes", "Nodes", page_show_nodes, "/docs/nodes", RUNNING | IN_STATUS(STATUS_INITIALIZING),
     "Nodes are available when the cluster is running.", true, true},
    {"jobs", "Jobs", page_show_jobs, "/docs/jobs#jobs", RUNNING | IN_STATUS(STATUS_TERMINATED),
     "Jobs are available when the cluster is running.", true, true},
    {"monitoring", "Monitoring", page_show_monitoring, "/docs/monitoring", RUNNING,
     "Monitoring is available when the cluster is running.", true, false},
    {"alerts", "Alerts", page_show_alerts_tab, "/docs/alerts", RUNNING,
     "Alerts are available when the cluster is running.", false, false},
    {"logs", "Logs", page_show_logs, "/docs/logs", EVERY_STATUS, NULL, true, false},
    {"volumes", "Volumes", page_show_mounts, "/docs/volumes", RUNNING,
     "Volumes are available when the cluster is running.", true, false},
    {"network", "Network & Security", page_show_network, "/docs/network", RUNNING,
     "Network & Security is available when the cluster is running.", false, false},
    {"users", "Login User Management", page_show_members, "/docs/members", RUNNING,
     "Login User Management is available when the cluster is running.", false, false},
};

static const char *tab_url(const Request *request, const Cluster *cluster, const Tab *tab) {
    return cluster_url(request->arena, request->project, cluster, text_format(request->arena, "/%s", tab->name));
}

static void add_tabs(Request *request, View *view, const Tab *current) {
    for (const Tab *tab = TABS; tab < TABS + COUNT_OF(TABS); tab++) {
        View *item = view_append(view, "tabs");
        view_set(item, "label", tab->label);
        view_set(item, "url", tab_url(request, request->cluster, tab));
        view_set_flag(item, "current", tab == current);
    }
}

static void add_switcher(Request *request, View *view, const Tab *tab) {
    TextList names = cluster_names(request->ctx, request->project->id, SWITCHER_LIMIT);
    for (size_t i = 0; i < names.count; i++) {
        View *item = view_append(view, "switcher");
        view_set(item, "label", names.items[i]);
        view_set(item, "url", tab_url(request, &(Cluster){.name = names.items[i]}, tab));
        view_set_flag(item, "current", text_equal(names.items[i], request->cluster->name));
    }
}

static void add_banners(Request *request, View *view) {
    bool can_act = request->project->role >= ROLE_ADMIN;
    OperationList operations = operations_to_announce(request->ctx, request->cluster->id, can_act);
    FOR_EACH (operation, operations) {
        operation_fill_banner(request, view_append(view, "operations"), operation);
        view_set_flag(view, "changing", !operation_is_finished(operation));
    }
}

static void add_snapshot(Request *request, View *view, const Tab *tab) {
    ClusterStatus status = request->cluster->status;
    if (status == STATUS_RUNNING || status == STATUS_INITIALIZING)
        snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    if (!tab->watched || !watch_covers(status) || !(tab->statuses & IN_STATUS(status)))
        return;
    watch_note_viewer(request->ctx, request->cluster->id);
    view_set(view, "refresh_url", snapshot_refresh_url(request));
    view_set_flag(view, "dated", tab->dated);
}

View *tab_view(Request *request, const char *name) {
    const Tab *tab = TABS;
    while (tab + 1 < TABS + COUNT_OF(TABS) && !text_equal(tab->name, name))
        tab++;
    const Cluster *cluster = request->cluster;
    View *view = frame_view(request, NAV_CLUSTERS);
    view_set(view, "cluster.name", cluster->name);
    view_set(view, "tab_manual", tab->manual);
    view_set(view, "list_url", url_in_project(request, "/clusters"));
    view_set(view, "activity_url", cluster_url(request->arena, request->project, cluster, "/activity"));
    view_set_flag(view, "changing", status_info(cluster->status)->changing);
    present_status(view, cluster->status);
    action_add_menu(request, view, true);
    if (action_is_permitted(action_named("restart-workers"), request->project) &&
        !action_refusal(request->ctx, action_named("restart-workers"), cluster))
        view_set(view, "restart_url",
                 cluster_url(request->arena, request->project, cluster, "/actions/restart-workers"));
    add_switcher(request, view, tab);
    add_banners(request, view);
    incidents_add_banners(request, view);
    gaps_add(request, view);
    add_tabs(request, view, tab);
    add_snapshot(request, view, tab);
    if (tab->statuses & IN_STATUS(cluster->status))
        return view;
    view_set(view, "closed", tab->closed);
    frame_send(request, "console/clusters/closed.cs", view);
    return NULL;
}

void tabs_add_routes(Arena *arena, RouteList *routes) {
    for (const Tab *tab = TABS; tab < TABS + COUNT_OF(TABS); tab++)
        *LIST_PUSH(arena, routes) =
            (Route)PAGE(text_format(arena, CLUSTER_PATH "/%s", tab->name), tab->show, ACCESS_VIEWER);
}
