#include "api/reply.h"
#include "api/routes.h"
#include "model/security_group.h"

static json_t *group_to_json(const SecurityGroup *group) {
    json_t *rules = json_array();
    for (size_t i = 0; i < group->rules.count; i++) {
        const SecurityRule *rule = &group->rules.items[i];
        json_array_append_new(rules, json_pack("{s:I, s:s, s:i, s:i, s:s}", "id", (json_int_t)rule->id, "protocol",
                                               rule->protocol, "first_port", rule->first_port, "last_port",
                                               rule->last_port, "source", rule->source));
    }
    return json_pack("{s:s, s:s, s:b, s:o}", "name", group->name, "description", group->description, "allows_ssh",
                     group->allows_ssh, "rules", rules);
}

static void list_groups(Request *request) {
    SecurityGroupList groups = security_group_list(request->ctx, request->project->id);
    json_t *items = json_array();
    for (size_t i = 0; i < groups.count; i++)
        json_array_append_new(items, group_to_json(&groups.items[i]));
    reply_list(request, items);
}

const Route api_security_group_routes[] = {
    {"GET", PROJECT_API "/security-groups", list_groups, ACCESS_VIEWER, 0},
    {0},
};
