#include "pages/cluster/tab.h"

#include "pages/actions/action.h"
#include "pages/cluster/operation_view.h"
#include "pages/kit/present.h"

#define EVERY_STATUS (~0U)

enum {
    SWITCHER_LIMIT = 50
};

typedef struct {
    const char *name; // in URLs
    const char *label;
    unsigned statuses;
    const char *closed; // what it says in any other status
} TabInfo;

static const TabInfo TABS[TAB_COUNT] = {
    [TAB_DETAILS] = {"details", "Details", EVERY_STATUS, NULL},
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

static void add_banner(Request *request, View *view) {
    const Operation *newest = operation_newest(request->ctx, request->cluster->id);
    if (!newest || newest->state == OPERATION_SUCCEEDED)
        return;
    // Cancelling is no failure, unless it left the cluster Failed.
    if (newest->state == OPERATION_CANCELLED && request->cluster->status != STATUS_FAILED)
        return;
    operation_fill_banner(request, view_child(view, "operation"), newest);
    view_set_flag(view, "changing", !operation_is_finished(newest));
}

View *tab_view(Request *request, Tab tab) {
    const Cluster *cluster = request->cluster;
    View *view = frame_view(request, NAV_CLUSTERS);
    view_set(view, "cluster.name", cluster->name);
    view_set(view, "list_url", project_url(request->arena, request->project, "/clusters"));
    view_set(view, "activity_url", cluster_url(request->arena, request->project, cluster, "/activity"));
    view_set_flag(view, "changing", status_info(cluster->status)->changing);
    present_status(view, cluster->status);
    action_add_menu(request, view, true);
    add_switcher(request, view, tab);
    add_banner(request, view);
    add_tabs(request, view, tab);
    if (TABS[tab].statuses & IN_STATUS(cluster->status))
        return view;
    view_set(view, "closed", TABS[tab].closed);
    frame_send(request, "console/cluster/closed.cs", view);
    return NULL;
}
