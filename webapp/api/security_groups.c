#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/network/firewall.h"
#include "model/network/security_group.h"

#define GROUP_API PROJECT_API "/security-groups/{group}"

static json_t *rule_to_json(const SecurityRule *rule) {
    return json_pack("{s:I, s:s, s:i, s:i, s:s}", "id", (json_int_t)rule->id, "protocol", rule->protocol, "first_port",
                     rule->first_port, "last_port", rule->last_port, "source", rule->source);
}

static json_t *clusters_to_json(Context *ctx, const SecurityGroup *group) {
    json_t *clusters = json_array();
    FirewallList firewalls = group->clusters.count ? firewall_list(ctx, group->id) : (FirewallList){0};
    for (size_t i = 0; i < firewalls.count; i++) {
        const Firewall *firewall = &firewalls.items[i];
        json_array_append_new(clusters, json_pack("{s:s, s:s, s:o}", "name", firewall->cluster, "rules",
                                                  firewall_state_name(firewall->state), "operation",
                                                  json_int_or_null(firewall->operation_id)));
    }
    return clusters;
}

static json_t *group_to_json(Context *ctx, const SecurityGroup *group) {
    json_t *rules = json_array();
    for (size_t i = 0; i < group->rules.count; i++)
        json_array_append_new(rules, rule_to_json(&group->rules.items[i]));
    return json_pack("{s:s, s:s, s:b, s:o, s:o}", "name", group->name, "description", group->description, "allows_ssh",
                     group->allows_ssh, "rules", rules, "clusters", clusters_to_json(ctx, group));
}

static const SecurityGroup *group_of(Request *request) {
    return security_group_find(request->ctx, request->project->id, request_parameter(request, "group"));
}

static void list_groups(Request *request) {
    SecurityGroupList groups = security_group_list(request->ctx, request->project->id);
    json_t *items = json_array();
    for (size_t i = 0; i < groups.count; i++)
        json_array_append_new(items, group_to_json(request->ctx, &groups.items[i]));
    reply_list(request, items);
}

static void create_group(Request *request) {
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    const char *description = input_text(&input, "description");
    input_finish(&input);
    const SecurityGroup *group = security_group_create(request->ctx, request->project->id, name, description);
    if (group)
        reply(request, 201, group_to_json(request->ctx, group));
}

static void get_group(Request *request) {
    const SecurityGroup *group = group_of(request);
    if (group)
        reply(request, 200, group_to_json(request->ctx, group));
}

static void delete_group(Request *request) {
    const SecurityGroup *group = group_of(request);
    if (group && security_group_delete(request->ctx, group))
        reply_done(request);
}

static void apply_group(Request *request) {
    const SecurityGroup *group = group_of(request);
    Input input = input_of(request);
    if (group && input_finish(&input) && security_group_apply(request->ctx, group))
        reply(request, 202, group_to_json(request->ctx, group));
}

static void add_rule(Request *request) {
    const SecurityGroup *group = group_of(request);
    if (!group)
        return;
    Input input = input_of(request);
    bool is_number = json_is_integer(json_object_get(request->json, "ports"));
    SecurityRuleText text = {.protocol = input_text(&input, "protocol"), .source = input_text(&input, "source")};
    text.ports =
        is_number ? text_copy(request->arena, DB_INT(input_int(&input, "ports", 0))) : input_text(&input, "ports");
    input_finish(&input);
    const SecurityRule *rule = security_group_add_rule(request->ctx, group, &text);
    if (rule)
        reply(request, 201, rule_to_json(rule));
}

static void change_rule(Request *request) {
    const SecurityGroup *group = group_of(request);
    const SecurityRule *rule =
        group ? security_group_rule(request->ctx, group, request_id_parameter(request, "id")) : NULL;
    if (!rule)
        return;
    Input input = input_of(request);
    const char *source = input_text(&input, "source");
    if (input_finish(&input) && (rule = security_group_set_source(request->ctx, group, rule, source)))
        reply(request, 200, rule_to_json(rule));
}

static void remove_rule(Request *request) {
    const SecurityGroup *group = group_of(request);
    const SecurityRule *rule =
        group ? security_group_rule(request->ctx, group, request_id_parameter(request, "id")) : NULL;
    if (rule && security_group_remove_rule(request->ctx, group, rule))
        reply_done(request);
}

const Route api_security_group_routes[] = {
    {"GET", PROJECT_API "/security-groups", list_groups, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/security-groups", create_group, ACCESS_ADMIN, 0},
    {"GET", GROUP_API, get_group, ACCESS_VIEWER, 0},
    {"DELETE", GROUP_API, delete_group, ACCESS_ADMIN, 0},
    {"POST", GROUP_API "/apply", apply_group, ACCESS_ADMIN, 0},
    {"POST", GROUP_API "/rules", add_rule, ACCESS_ADMIN, 0},
    {"PATCH", GROUP_API "/rules/{id}", change_rule, ACCESS_ADMIN, 0},
    {"DELETE", GROUP_API "/rules/{id}", remove_rule, ACCESS_ADMIN, 0},
    {0},
};
