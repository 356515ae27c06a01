#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "base/settings.h"
#include "model/access/group_mapping.h"
#include "model/access/sso.h"

static void get_set_up(Request *request) {
    const Settings *settings = request->ctx->settings;
    reply(request, 200,
          json_pack("{s:o, s:o, s:o, s:o}", "issuer", json_text(settings->oidc_issuer), "client_id",
                    json_text(settings->oidc_client_id), "groups_claim", json_text(settings->oidc_groups_claim),
                    "redirect_uri", json_text(sso_redirect_uri(request->ctx))));
}

static json_t *mapping_to_json(const GroupMapping *mapping) {
    return json_pack("{s:I, s:s, s:s, s:o, s:I}", "id", (json_int_t)mapping->id, "group", mapping->group, "role",
                     role_name(mapping->role), "project", json_text(mapping->project), "people",
                     (json_int_t)mapping->people);
}

static void list_mappings(Request *request) {
    GroupMappingList mappings = group_mapping_list(request->ctx);
    json_t *items = json_array();
    for (size_t i = 0; i < mappings.count; i++)
        json_array_append_new(items, mapping_to_json(&mappings.items[i]));
    reply_list(request, items);
}

static void add_mapping(Request *request) {
    Input input = input_of(request);
    const char *group = input_text(&input, "group");
    const char *role = input_text(&input, "role");
    const char *project = input_text(&input, "project");
    input_finish(&input);
    const GroupMapping *mapping = group_mapping_add(request->ctx, group, role, project);
    if (mapping)
        reply(request, 201, mapping_to_json(mapping));
}

static void remove_mapping(Request *request) {
    const GroupMapping *mapping = group_mapping_find(request->ctx, request_id_parameter(request, "id"));
    if (mapping && group_mapping_remove(request->ctx, mapping))
        reply_done(request);
}

const Route api_single_sign_on_routes[] = {
    {"GET", API "/single-sign-on", get_set_up, ACCESS_OPERATOR, 0},
    {"GET", API "/single-sign-on/mappings", list_mappings, ACCESS_OPERATOR, 0},
    {"POST", API "/single-sign-on/mappings", add_mapping, ACCESS_OPERATOR, 0},
    {"DELETE", API "/single-sign-on/mappings/{id}", remove_mapping, ACCESS_OPERATOR, 0},
    {0},
};
