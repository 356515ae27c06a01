// The sub-tab Security Groups. Rules are changed in the group's own dialogs.
#include "model/network/cluster_network.h"
#include "web/kit/kit.h"
#include "web/network/fields.h"
#include "web/network/group_view.h"
#include "web/network/network_view.h"
#include "web/network/routes.h"

#define SUB_TAB "/security-groups"
static void add_group(Request *request, View *view, const SecurityGroup *group) {
    Arena *arena = request->arena;
    const char *back = text_format(arena, "?back=%s", url_encode(arena, request->path));
    View *card = view_append(view, "groups");
    view_set(card, "name", group->name);
    view_set(card, "url", group_url(request, group, ""));
    TextList others = {0};
    FOR_EACH_TEXT (cluster, group->clusters)
        if (!text_equal(cluster, request->cluster->name))
            text_list_add(arena, &others, cluster);
    view_set(card, "others", text_join(arena, others, ", "));
    group_add_rules(request, card, group, back);
    if (request->project->role < ROLE_ADMIN)
        return;
    view_format(card, "add_url", "%s%s", group_url(request, group, "/rules/new"), back);
    view_format(card, "detach_url", "%s/%s/detach", network_url(request, SUB_TAB), group->name);
}

void page_show_cluster_groups(Request *request) {
    View *view = network_tab_view(request, SUB_TAB);
    if (!view)
        return;
    SecurityGroupList groups = security_groups_of_cluster(request->ctx, request->cluster->id);
    FOR_EACH (group, groups)
        add_group(request, view, group);
    group_add_rule_columns(request, view);
    Firewall firewall = firewall_of_cluster(request->ctx, request->cluster->id);
    group_fill_firewall(request, view_child(view, "firewall"), &firewall);
    view_set_flag(view, "has_local", firewall.is_local);
    if (request->project->role >= ROLE_ADMIN)
        view_set(view, "attach_url", network_url(request, SUB_TAB "/attach"));
    frame_send(request, "console/network/groups.cs", view);
}

static const char *describe_rules(Arena *arena, const SecurityGroup *group) {
    TextList rules = {0};
    for (size_t i = 0; i < group->rules.count; i++)
        text_list_add(arena, &rules, security_rule_describe(arena, &group->rules.items[i]));
    return text_or(text_join(arena, rules, ", "), "No rules");
}

void page_attach_group(Request *request) {
    Context *ctx = request->ctx;
    const char *back = network_url(request, SUB_TAB);
    OneText name = {0};
    if (input_read(request, &GROUP_NAME_INPUT, &name) && network_attach_group(ctx, request->cluster, name.text)) {
        respond_notice(request, back, "Attached %s.", name.text);
        return;
    }
    View *view = dialog_view(request, NAV_CLUSTERS, back);
    View *field = field_add_sent(request, view, "name");
    SecurityGroupList groups = security_group_list(ctx, request->project->id);
    size_t offered = 0;
    FOR_EACH (group, groups) {
        if (text_list_has(group->clusters, request->cluster->name))
            continue;
        view_set(field_add_choice(field, group->name, text_equal(name.text, group->name)), "remark",
                 describe_rules(request->arena, group));
        offered++;
    }
    view_set_flag(view, "dialog.blocked", !offered);
    view_set(view, "groups_url", group_list_url(request));
    frame_send(request, "console/network/attach_group.cs", view);
}

void page_detach_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (!group)
        return;
    const char *back = network_url(request, SUB_TAB);
    Confirmation confirmation = {
        .title = "Detach Security Group",
        .question = text_format(request->arena, "Detach %s from %s?", group->name, request->cluster->name),
        .effect = "What only this group allows is closed. Nothing restarts, and open connections stay open.",
        .obstacle = network_detach_group_obstacle(request->ctx, request->cluster, group),
        .button = "Detach",
        .is_destructive = true};
    if (!request_is_read(request) && network_detach_group(request->ctx, request->cluster, group))
        respond_notice(request, back, "Detached %s.", group->name);
    else
        confirm_send(request, NAV_CLUSTERS, back, &confirmation);
}
