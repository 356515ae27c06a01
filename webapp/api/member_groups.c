#include "api/billing_input.h"
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/members/member_group.h"
#include "model/monitoring/watch.h"
#include "model/slurm_config/partition_use.h"

#define GROUP_API CLUSTER_API "/groups/{group}"

static json_t *limit_to_json(int64_t limit) {
    return limit == NO_LIMIT ? json_null() : json_integer(limit);
}

static json_t *group_to_json(const Request *request, const MemberGroup *group) {
    json_t *by_hand = json_array();
    json_t *object = json_pack("{s:s, s:I}", "name", group->name, "gid", (json_int_t)group->gid);
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++) {
        json_object_set_new(object, GROUP_FIELDS[i], limit_to_json(group->actual[i]));
        if (group->is_by_hand[i])
            json_array_append_new(by_hand, json_string(GROUP_FIELDS[i]));
    }
    json_object_update_new(
        object, json_pack("{s:o, s:o, s:o, s:s, s:o}", "set_by_hand", by_hand, "partitions",
                          json_texts(partitions_allowing(request->ctx, request->cluster->id, group->name)), "members",
                          json_texts(group->members), "state", group->state, "error", json_text(group->fault)));
    return object;
}

static void list_groups(Request *request) {
    watch_note_viewer(request->ctx, request->cluster->id);
    MemberGroupList groups = member_group_list(request->ctx, request->cluster->id);
    json_t *items = json_array();
    for (size_t i = 0; i < groups.count; i++)
        json_array_append_new(items, group_to_json(request, &groups.items[i]));
    reply_list(request, items);
}

static void get_group(Request *request) {
    watch_note_viewer(request->ctx, request->cluster->id);
    const MemberGroup *group =
        member_group_find(request->ctx, request->cluster->id, request_parameter(request, "group"));
    if (group)
        reply(request, 200, group_to_json(request, group));
}

// Null takes a limit away.
static const char *read_limit(Input *input, const char *key) {
    return text_or(input_decimal(input, key), json_object_get(input->object, key) ? "" : NULL);
}

static void save_group(Request *request) {
    Context *ctx = request->ctx;
    Input input = input_of(request);
    bool is_new = text_equal(request->method, "POST");
    MemberGroupRequest wanted = {.name = is_new ? input_text(&input, "name") : request_parameter(request, "group")};
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++)
        wanted.values[i] = read_limit(&input, GROUP_FIELDS[i]);
    if (!input_finish(&input))
        return;
    Id operation_id =
        (is_new ? member_group_create : member_group_update)(ctx, request->project, request->cluster, &wanted);
    const MemberGroup *group =
        operation_id ? member_group_find(ctx, request->cluster->id, text_lower(ctx->arena, wanted.name)) : NULL;
    if (group)
        reply_accepted(request, operation_id, group_to_json(request, group));
}

static void delete_group(Request *request) {
    reply_accepted(
        request,
        member_group_delete(request->ctx, request->project, request->cluster, request_parameter(request, "group")),
        json_object());
}

const Route api_member_group_routes[] = {
    {"GET", CLUSTER_API "/groups", list_groups, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/groups", save_group, ACCESS_ADMIN, 0},
    {"GET", GROUP_API, get_group, ACCESS_VIEWER, 0},
    {"PATCH", GROUP_API, save_group, ACCESS_ADMIN, 0},
    {"DELETE", GROUP_API, delete_group, ACCESS_ADMIN, 0},
    {0},
};
