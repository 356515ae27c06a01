#include "web/network/group_view.h"

#include <inttypes.h>

#include "base/cidr.h"
#include "web/kit/kit.h"
#include "web/network/routes.h"

static const Column RULE_COLUMNS[] = {
    {.label = "Protocol"}, {.label = "Ports"}, {.label = "Source"}, {.label = "Actions", .style = "center"}};

static const struct {
    Look look;
    const char *meaning;
} LOOKS[] = {
    [FIREWALL_UNOPENED] = {{"Not open yet", "grey", "clock"}, "Its login node will open with these rules."},
    [FIREWALL_APPLYING] = {{"Applying", "amber", "loader-circle"},
                           "Until this is done, earlier rules may be in force."},
    [FIREWALL_APPLIED] = {{"Applied", "green", "circle-check"}, NULL},
    [FIREWALL_FAILED] = {{"Not applied", "red", "circle-x"}, "Earlier rules may still be in force."},
};

const SecurityGroup *group_of_request(Request *request) {
    return security_group_find(request->ctx, request->project->id, request_parameter(request, "group"));
}

const SecurityRule *rule_of_request(Request *request, const SecurityGroup *group) {
    return group ? security_group_rule(request->ctx, group, request_id_parameter(request, "id")) : NULL;
}

const char *group_list_url(const Request *request) {
    return url_in_project(request, "/security-groups");
}

const char *group_url(const Request *request, const SecurityGroup *group, const char *rest) {
    return text_format(request->arena, "%s/%s%s", group_list_url(request), group->name, rest);
}

static void add_rule(Request *request, View *view, const SecurityGroup *group, const SecurityRule *rule,
                     const char *query) {
    Arena *arena = request->arena;
    View *row = view_append(view, "rules");
    view_set(row, "protocol", rule->protocol);
    view_set(row, "ports", text_equal(rule->protocol, "icmp") ? NULL : security_rule_ports(arena, rule));
    view_set(row, "source", rule->source);
    view_set(row, "described", security_rule_describe(arena, rule));
    view_set_flag(row, "anywhere", text_ends_with(rule->source, "/0"));
    view_set_flag(row, "touches_slurm", security_rule_touches_slurm(rule));
    if (request->project->role < ROLE_ADMIN)
        return;
    const char *url = group_url(request, group, text_format(arena, "/rules/%" PRId64, rule->id));
    view_format(row, "source_url", "%s/source%s", url, query);
    view_format(row, "remove_url", "%s/remove%s", url, query);
}

void group_add_rules(Request *request, View *view, const SecurityGroup *group, const char *query) {
    for (size_t i = 0; i < group->rules.count; i++)
        add_rule(request, view, group, &group->rules.items[i], query);
}

void group_add_rule_columns(Request *request, View *view) {
    table_add_columns(request, view, RULE_COLUMNS, COUNT_OF(RULE_COLUMNS) - (request->project->role < ROLE_ADMIN),
                      NULL);
}

void group_fill_firewall(Request *request, View *view, const Firewall *firewall) {
    const char *url = cluster_url(request->arena, request->project, &(Cluster){.name = firewall->cluster}, "");
    view_set(view, "name", firewall->cluster);
    view_format(view, "url", "%s/details", url);
    present_look(view, &LOOKS[firewall->state].look);
    view_set(view, "meaning", LOOKS[firewall->state].meaning);
    if (firewall->state == FIREWALL_FAILED) {
        view_set(view, "error", firewall->error);
        view_format(view, "operation_url", "%s/activity/%" PRId64, url, firewall->operation_id);
    }
}

static void add_cluster(Request *request, View *view, const Firewall *firewall) {
    group_fill_firewall(request, view_append(view, "clusters"), firewall);
    if (firewall->state == FIREWALL_APPLYING || firewall->state == FIREWALL_UNOPENED)
        view_set_flag(view, "changing", true);
    if (firewall->is_local)
        view_set_flag(view, "has_local", true);
}

void page_show_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (!group)
        return;
    bool may_change = request->project->role >= ROLE_ADMIN;
    View *view = frame_view(request, NAV_SECURITY_GROUPS);
    view_set(view, "group.name", group->name);
    view_set(view, "group.description", group->description);
    view_set(view, "list_url", group_list_url(request));
    group_add_rules(request, view, group, "");
    group_add_rule_columns(request, view);
    FirewallList firewalls = firewall_list(request->ctx, group->id);
    FOR_EACH (firewall, firewalls)
        add_cluster(request, view, firewall);
    TextList ranges;
    cidr_read_list(request->arena, request->ctx->settings->operator_ranges, &ranges);
    view_set(view, "operator_ranges", text_join(request->arena, ranges, ", "));
    if (may_change) {
        view_set(view, "add_url", group_url(request, group, "/rules/new"));
        view_set(view, "delete_url", group_url(request, group, "/delete"));
        view_set(view, "apply_url", group_url(request, group, "/apply"));
    }
    frame_send(request, "console/network/security_groups/group.cs", view);
}

void page_apply_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (group && security_group_apply(request->ctx, group))
        respond_redirect(request, group_url(request, group, ""), "The rules are being sent to the clusters again.");
}
