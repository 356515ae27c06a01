#include "web/clusters/actions.h"

#include "model/clusters/lifecycle_script.h"
#include "model/members/member.h"
#include "model/members/worker_ssh.h"
#include "model/network/cluster_network.h"
#include "web/clusters/routes.h"
#include "web/kit/kit.h"

static const char *details_url(const Request *request) {
    return url_in_cluster(request, "/details");
}

static void fill_item(Request *request, View *item, const Action *action, const ActionFacts *facts,
                      bool on_details_page) {
    view_set(item, "label", text_or(on_details_page ? action->details_label : NULL, action->label));
    view_set(item, "icon", action->icon);
    view_format(item, "url", "%s%s", url_in_cluster(request, "/actions/"), action->name);
    ActionObstacle obstacle = action_obstacle(request->arena, action, facts);
    view_set(item, "obstacle", obstacle.refusal);
    if (obstacle.condition)
        view_format(item, "brief_obstacle", "Available %s", obstacle.condition);
    view_set_flag(item, "destructive", action->destructive);
}

void action_add_menu(Request *request, View *view, bool on_details_page) {
    ActionFacts facts = action_facts(request->ctx, request->cluster);
    for (const Action *action = ACTIONS; action < ACTIONS + ACTION_COUNT; action++)
        if (!action->of_worker && action_is_permitted(action, request->project))
            fill_item(request, view_append(view, "actions"), action, &facts, on_details_page);
    if (action_is_permitted(action_named("connect"), request->project))
        fill_item(request, view_child(view, "action.connect"), action_named("connect"), &facts, on_details_page);
}

View *cluster_dialog_view(Request *request) {
    View *view = dialog_view(request, NAV_CLUSTERS, details_url(request));
    view_set(view, "cluster.name", request->cluster->name);
    return view;
}

View *action_dialog_view(Request *request, const Action *action) {
    if (!project_require_role(request->ctx, request->project, action->role))
        return NULL;
    View *view = cluster_dialog_view(request);
    const char *obstacle = action_refusal(request->ctx, action, request->cluster);
    view_set(view, "dialog.manual", action->manual);
    dialog_block(view, obstacle);
    return view;
}

ActionRequest action_request_of(Request *request) {
    ActionRequest wanted = action_request(request->ctx, request->route->subject, request->project, request->cluster);
    wanted.node = request_parameter(request, "node");
    return wanted;
}

void action_finish(Request *request, const char *notice) {
    respond_redirect(request, dialog_back_url(request, details_url(request)), notice);
}

void page_show_actions(Request *request) {
    View *view = cluster_dialog_view(request);
    action_add_menu(request, view, false);
    frame_send(request, "console/clusters/actions/menu.cs", view);
}

static void add_other_addresses(Request *request, View *view, const char *login) {
    LoginAddressList addresses = network_login_addresses(request->ctx, request->cluster, login);
    for (size_t i = 0; i < addresses.count; i++) {
        if (text_equal(addresses.items[i].host, request->cluster->ssh_host))
            continue;
        View *row = view_append(view, "others");
        view_format(row, "id", "connect-%s-%zu", login, i);
        view_set(row, "label", addresses.items[i].label);
        view_set(row, "command", addresses.items[i].command);
    }
}

void page_show_connect(Request *request) {
    View *view = action_dialog_view(request, action_named("connect"));
    if (!view)
        return;
    view_set(view, "ssh_command", cluster_ssh_command(request->arena, request->cluster));
    add_other_addresses(request, view, "root");
    const Member *member = member_of_user(request->ctx, request->cluster->id, request->user->id);
    view_set(view, "ssh_config", ssh_config_as(request->arena, request->cluster, "root", NULL));
    if (member && member->was_ready) {
        const char *fingerprint = workers_host_key_fingerprint(request->ctx, request->cluster->id);
        view_set(view, "ssh_config", ssh_config_as(request->arena, request->cluster, member->login, fingerprint));
        view_set(view, "own.workers_fingerprint", fingerprint);
        view_set(view, "own.command", cluster_ssh_command_as(request->arena, request->cluster, member->login));
        add_other_addresses(request, view_child(view, "own"), member->login);
        view_set_flag(view, "own.keyless", !member->keys.count && !member->linked_keys.count);
    }
    view_set(view, "fingerprint", request->cluster->host_key_fingerprint);
    frame_send(request, "console/clusters/actions/connect.cs", view);
}

void lifecycle_fields_add(Request *request, View *view) {
    LifecycleScriptChange shown = {0};
    input_read_group(request, &LIFECYCLE_SCRIPT_INPUT, "", &shown);
    view_set_flag(view, "has_script", shown.text || lifecycle_script_exists(request->ctx, request->cluster->id));
    if (!shown.text) {
        shown.text = lifecycle_script_read(request->ctx, request->project, request->cluster->id);
        shown.skip = lifecycle_script_is_skipped(request->ctx, request->cluster->id);
    }
    script_field_add(request, view, "lifecycle_script", shown.text);
    field_add(request, view, "skip_lifecycle_script", shown.skip ? "yes" : NULL);
    field_add_sent(request, view, "rerun_lifecycle_script");
}

void page_show_script_dialog(Request *request) {
    View *view = cluster_dialog_view(request);
    const char *obstacle = lifecycle_script_obstacle(request->cluster);
    dialog_block(view, obstacle);
    lifecycle_fields_add(request, view);
    frame_send(request, "console/clusters/actions/lifecycle_script.cs", view);
}

void page_change_script(Request *request) {
    LifecycleScriptChange change = {0};
    if (input_read(request, &LIFECYCLE_SCRIPT_INPUT, &change) &&
        lifecycle_script_change(request->ctx, request->project, request->cluster, &change))
        action_finish(request, "The lifecycle script is saved. It counts for every node that is set up from now on.");
    else
        page_show_script_dialog(request);
}
