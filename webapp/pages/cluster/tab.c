#include "pages/cluster/tab.h"

#include "model/monitoring/watch.h"
#include "pages/actions/action.h"
#include "pages/cluster/operation_view.h"
#include "pages/cluster/snapshot_view.h"
#include "pages/kit/present.h"

#define EVERY_STATUS (~0U)
#define RUNNING IN_STATUS(STATUS_RUNNING)

enum {
    SWITCHER_LIMIT = 50
};

typedef struct {
    const char *name; // in URLs
    const char *label;
    const char *manual;
    unsigned statuses;
    const char *closed; // what it says in any other status
    bool watched;       // it shows what the collector brings, and Refresh asks for more
    bool dated;         // it starts with the age of the controller's snapshot
} TabInfo;

static const TabInfo TABS[TAB_COUNT] = {
    [TAB_DETAILS] = {"details", "Details", "/docs/statuses-and-actions", EVERY_STATUS, NULL, false, false},
    [TAB_OVERVIEW] = {"overview", "Cluster Overview", "/docs/jobs#cluster-overview", RUNNING,
                      "Cluster overview is available when the cluster is running.", true, true},
    [TAB_NODES] = {"nodes", "Nodes", "/docs/nodes", RUNNING | IN_STATUS(STATUS_INITIALIZING),
                   "Nodes are available when the cluster is running.", true, true},
    [TAB_JOBS] = {"jobs", "Jobs", "/docs/jobs#jobs", RUNNING, "Jobs are available when the cluster is running.", true,
                  true},
    [TAB_MONITORING] = {"monitoring", "Monitoring", "/docs/monitoring", RUNNING,
                        "Monitoring is available when the cluster is running.", true, false},
    [TAB_ALERTS] = {"alerts", "Alerts", "/docs/alerts", RUNNING, "Alerts are available when the cluster is running.",
                    false, false},
    [TAB_LOGS] = {"logs", "Logs", "/docs/logs", EVERY_STATUS, NULL, true, false},
    [TAB_VOLUMES] = {"volumes", "Volumes", "/docs/volumes", RUNNING,
                     "Volumes are available when the cluster is running.", true, false},
    [TAB_NETWORK] = {"network", "Network & Security", "/docs/network", RUNNING,
                     "Network & Security is available when the cluster is running.", false, false},
    [TAB_USERS] = {"users", "Login User Management", "/docs/members", RUNNING,
                   "Login User Management is available when the cluster is running.", false, false},
};

static const char *tab_url(const Request *request, const Cluster *cluster, Tab tab) {
    return cluster_url(request->arena, request->project, cluster, text_format(request->arena, "/%s", TABS[tab].name));
}

static void add_tabs(Request *request, View *view, Tab current) {
    for (Tab tab = 0; tab < TAB_COUNT; tab++) {
        View *item = view_append(view, "tabs");
        view_set(item, "label", TABS[tab].label);
        view_set(item, "url", tab_url(request, request->cluster, tab));
        view_set_flag(item, "current", tab == current);
    }
}

static void add_switcher(Request *request, View *view, Tab tab) {
    TextList names = cluster_names(request->ctx, request->project->id, SWITCHER_LIMIT);
    for (size_t i = 0; i < names.count; i++) {
        View *item = view_append(view, "switcher");
        view_set(item, "label", names.items[i]);
        view_set(item, "url", tab_url(request, &(Cluster){.name = names.items[i]}, tab));
        view_set_flag(item, "current", text_equal(names.items[i], request->cluster->name));
    }
}

static void add_banners(Request *request, View *view) {
    OperationList operations = operations_to_announce(request->ctx, request->cluster->id);
    for (size_t i = 0; i < operations.count; i++) {
        operation_fill_banner(request, view_append(view, "operations"), &operations.items[i]);
        view_set_flag(view, "changing", !operation_is_finished(&operations.items[i]));
    }
}

static void add_snapshot(Request *request, View *view, const TabInfo *tab) {
    ClusterStatus status = request->cluster->status;
    if (status == STATUS_RUNNING || status == STATUS_INITIALIZING)
        snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    if (!tab->watched || !watch_covers(status) || !(tab->statuses & IN_STATUS(status)))
        return;
    watch_note_viewer(request->ctx, request->cluster->id);
    view_set(view, "refresh_url", snapshot_refresh_url(request));
    view_set_flag(view, "dated", tab->dated);
}

View *tab_view(Request *request, Tab tab) {
    const Cluster *cluster = request->cluster;
    View *view = frame_view(request, NAV_CLUSTERS);
    view_set(view, "cluster.name", cluster->name);
    view_set(view, "tab_manual", TABS[tab].manual);
    view_set(view, "list_url", project_url(request->arena, request->project, "/clusters"));
    view_set(view, "activity_url", cluster_url(request->arena, request->project, cluster, "/activity"));
    view_set_flag(view, "changing", status_info(cluster->status)->changing);
    present_status(view, cluster->status);
    action_add_menu(request, view, true);
    if (action_is_permitted(ACTION_RESTART_WORKERS, request->project) &&
        !action_refusal(request->ctx, ACTION_RESTART_WORKERS, cluster))
        view_set(view, "restart_url",
                 cluster_url(request->arena, request->project, cluster, "/actions/restart-workers"));
    add_switcher(request, view, tab);
    add_banners(request, view);
    add_tabs(request, view, tab);
    add_snapshot(request, view, &TABS[tab]);
    if (TABS[tab].statuses & IN_STATUS(cluster->status))
        return view;
    view_set(view, "closed", TABS[tab].closed);
    frame_send(request, "console/clusters/closed.cs", view);
    return NULL;
}
