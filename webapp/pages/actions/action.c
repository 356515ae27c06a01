#include "pages/actions/action.h"

#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "pages/jobs/job_view.h"
#include "pages/tables.h"

typedef struct {
    const char *icon;
    const char *manual;
    const char *details_label; // where the details page words it differently
} ActionLook;

static const ActionLook LOOKS[ACTION_COUNT] = {
    [ACTION_CONNECT] = {"square-terminal", "/docs/troubleshooting#ssh-does-not-get-in", NULL},
    [ACTION_RETRY] = {"rotate-ccw", "/docs/troubleshooting#creation-failed", NULL},
    [ACTION_UPDATE_SSH_KEYS] = {"key-round", "/docs/changing-a-cluster#update-ssh-keys-and-reconfigure", NULL},
    [ACTION_UPDATE_IMAGE] = {"hard-drive-download", "/docs/changing-a-cluster#update-image", NULL},
    [ACTION_CONFIGURE] = {"sliders-horizontal", "/docs/slurm-configuration", NULL},
    [ACTION_SCALE] = {"scaling", "/docs/changing-a-cluster#scale-cluster-and-replace", NULL},
    [ACTION_RESTART_WORKERS] = {"rotate-cw", "/docs/changing-a-cluster", NULL},
    [ACTION_RESTART_CLUSTER] = {"refresh-ccw-dot", "/docs/changing-a-cluster", NULL},
    [ACTION_RESTART_LOGIN] = {"log-in", "/docs/changing-a-cluster", NULL},
    [ACTION_RECONFIGURE] = {"wrench", "/docs/changing-a-cluster#update-ssh-keys-and-reconfigure", NULL},
    [ACTION_COMMIT] = {"calendar-check", "/docs/billing#terms", NULL},
    [ACTION_CLONE] = {"copy", "/docs/creating-a-cluster#clone-cluster", NULL},
    [ACTION_TERMINATE] = {"power", "/docs/faq#which-files-outlive-a-cluster", NULL},
    [ACTION_DELETE] = {"trash-2", "/docs/faq#which-files-outlive-a-cluster", "Delete Cluster"},
};

static const char *details_url(const Request *request) {
    return cluster_url(request->arena, request->project, request->cluster, "/details");
}

static void fill_item(Request *request, View *item, Action action, const ActionFacts *facts, bool on_details_page) {
    const ActionInfo *info = action_info(action);
    view_set(item, "label", text_or(on_details_page ? LOOKS[action].details_label : NULL, info->label));
    view_set(item, "icon", LOOKS[action].icon);
    view_format(item, "url", "%s%s", cluster_url(request->arena, request->project, request->cluster, "/actions/"),
                info->name);
    ActionObstacle obstacle = action_obstacle(request->arena, action, facts);
    view_set(item, "obstacle", obstacle.refusal);
    if (obstacle.condition)
        view_format(item, "brief_obstacle", "Available %s", obstacle.condition);
    view_set_flag(item, "destructive", info->destructive);
}

void action_add_menu(Request *request, View *view, bool on_details_page) {
    ActionFacts facts = action_facts(request->ctx, request->cluster);
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (action_is_permitted(action, request->project))
            fill_item(request, view_append(view, "actions"), action, &facts, on_details_page);
    if (action_is_permitted(ACTION_CONNECT, request->project))
        fill_item(request, view_child(view, "action.connect"), ACTION_CONNECT, &facts, on_details_page);
}

View *cluster_dialog_view(Request *request) {
    View *view = dialog_view(request, NAV_CLUSTERS, details_url(request));
    view_set(view, "cluster.name", request->cluster->name);
    return view;
}

View *action_dialog_view(Request *request, Action action) {
    if (!project_require_role(request->ctx, request->project, action_info(action)->role))
        return NULL;
    View *view = cluster_dialog_view(request);
    const char *obstacle = action_refusal(request->ctx, action, request->cluster);
    view_set(view, "dialog.manual", LOOKS[action].manual);
    view_set(view, "dialog.obstacle", obstacle);
    view_set_flag(view, "dialog.blocked", obstacle != NULL);
    return view;
}

void action_add_ending(Request *request, View *view) {
    job_add_at_risk(request, view, (TextList){0});
    ClusterBilling billing = billing_of_cluster(request->ctx, request->cluster);
    view_set(view, "billing.private_cluster", billing.private_cluster);
    view_set_flag(view, "billing.hourly", billing.type == PLAN_ON_DEMAND && request->cluster->status == STATUS_RUNNING);
    if (!billing.term || !billing.ends_at || request->cluster->status != STATUS_RUNNING)
        return;
    view_set(view, "billing.term", billing.term->label);
    view_set(view, "billing.prepaid", money_format(request->arena, billing.prepaid, currency_get(request->ctx)));
    view_set_time(view, "billing.ends_at", billing.ends_at);
}

void action_finish(Request *request, const char *notice) {
    respond_redirect(request, dialog_back_url(request, details_url(request)), notice);
}

static void show_menu(Request *request) {
    View *view = cluster_dialog_view(request);
    action_add_menu(request, view, false);
    frame_send(request, "console/clusters/actions/menu.cs", view);
}

const Route action_menu_routes[] = {
    {"GET", CLUSTER_PATH "/actions", show_menu, ACCESS_VIEWER, 0},
    {0},
};
