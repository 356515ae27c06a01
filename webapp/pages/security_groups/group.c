#include "pages/security_groups/group.h"

#include "base/cidr.h"
#include "base/settings.h"
#include "model/firewall.h"
#include "pages/kit/frame.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

static const Column RULE_COLUMNS[] = {
    {.label = "Protocol"}, {.label = "Ports"}, {.label = "Source"}, {.label = "Actions", .style = "center"}};

static const struct {
    const char *label;
    const char *tone;
    const char *icon;
    const char *meaning;
} LOOKS[] = {
    [FIREWALL_UNOPENED] = {"Not open yet", "grey", "clock", "Its login node will open with these rules."},
    [FIREWALL_APPLYING] = {"Applying", "amber", "loader-circle", "Until this is done, earlier rules may be in force."},
    [FIREWALL_APPLIED] = {"Applied", "green", "circle-check", NULL},
    [FIREWALL_FAILED] = {"Not applied", "red", "circle-x", "Earlier rules may still be in force."},
};

const SecurityGroup *group_of_request(Request *request) {
    return security_group_find(request->ctx, request->project->id, request_parameter(request, "group"));
}

const char *group_list_url(const Request *request) {
    return project_url(request->arena, request->project, "/security-groups");
}

const char *group_url(const Request *request, const SecurityGroup *group, const char *rest) {
    return text_format(request->arena, "%s/%s%s", group_list_url(request), group->name, rest);
}

static void add_rule(Request *request, View *view, const SecurityGroup *group, const SecurityRule *rule) {
    Arena *arena = request->arena;
    View *row = view_append(view, "rules");
    view_set(row, "protocol", rule->protocol);
    view_set(row, "ports", text_equal(rule->protocol, "icmp") ? NULL : security_rule_ports(arena, rule));
    view_set(row, "source", rule->source);
    view_set(row, "described", security_rule_describe(arena, rule));
    view_set_flag(row, "anywhere", text_ends_with(rule->source, "/0"));
    view_set_flag(row, "touches_slurm", security_rule_touches_slurm(rule));
    if (request->project->role >= ROLE_ADMIN)
        view_set(row, "remove_url",
                 group_url(request, group, text_format(arena, "/rules/%s/remove", DB_INT(rule->id))));
}

static void add_cluster(Request *request, View *view, const Firewall *firewall) {
    const char *url = cluster_url(request->arena, request->project, &(Cluster){.name = firewall->cluster}, "");
    View *row = view_append(view, "clusters");
    view_set(row, "name", firewall->cluster);
    view_format(row, "url", "%s/details", url);
    view_set(row, "look.label", LOOKS[firewall->state].label);
    view_set(row, "look.tone", LOOKS[firewall->state].tone);
    view_set(row, "look.icon", LOOKS[firewall->state].icon);
    view_set(row, "meaning", LOOKS[firewall->state].meaning);
    if (firewall->state == FIREWALL_FAILED) {
        view_set(row, "error", firewall->error);
        view_format(row, "operation_url", "%s/activity/%s", url, DB_INT(firewall->operation_id));
    }
    if (firewall->state == FIREWALL_APPLYING || firewall->state == FIREWALL_UNOPENED)
        view_set_flag(view, "changing", true);
    if (firewall->is_local)
        view_set_flag(view, "has_local", true);
}

static void show_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (!group)
        return;
    bool may_change = request->project->role >= ROLE_ADMIN;
    View *view = frame_view(request, NAV_SECURITY_GROUPS);
    view_set(view, "group.name", group->name);
    view_set(view, "group.description", group->description);
    view_set(view, "list_url", group_list_url(request));
    for (size_t i = 0; i < group->rules.count; i++)
        add_rule(request, view, group, &group->rules.items[i]);
    table_add_columns(request, view, RULE_COLUMNS, COUNT_OF(RULE_COLUMNS) - !may_change, NULL);
    FirewallList firewalls = firewall_list(request->ctx, group->id);
    for (size_t i = 0; i < firewalls.count; i++)
        add_cluster(request, view, &firewalls.items[i]);
    TextList ranges;
    cidr_read_list(request->arena, request->ctx->settings->operator_ranges, &ranges);
    view_set(view, "operator_ranges", text_join(request->arena, ranges, ", "));
    if (may_change) {
        view_set(view, "add_url", group_url(request, group, "/rules/new"));
        view_set(view, "delete_url", group_url(request, group, "/delete"));
        view_set(view, "apply_url", group_url(request, group, "/apply"));
    }
    frame_send(request, "console/security_groups/group.cs", view);
}

static void apply_again(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (group && security_group_apply(request->ctx, group))
        respond_redirect(request, group_url(request, group, ""), "The rules are being sent to the clusters again.");
}

const Route security_group_routes[] = {
    {"GET", GROUP_PATH, show_group, ACCESS_VIEWER, 0},
    {"POST", GROUP_PATH "/apply", apply_again, ACCESS_ADMIN, 0},
    {0},
};
