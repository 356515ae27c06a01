#include "api/billing_input.h"
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/members/member_change.h"
#include "model/members/member_import.h"

#define MEMBER_API CLUSTER_API "/members/{login}"

static json_t *member_to_json(const Request *request, const Member *member) {
    bool may_log_in = member->access == MEMBER_ACTIVE && member->was_ready;
    return json_pack(
        "{s:s, s:I, s:s, s:b, s:o, s:o, s:o, s:o, s:s, s:s, s:o, s:o, s:o}", "login", member->login, "uid",
        (json_int_t)member->uid, "home", member->home, "sudo", member->sudo, "public_keys", json_texts(member->keys),
        "user", json_text(member->user), "user_keys", json_texts(member->linked_keys), "groups",
        json_texts(member->groups), "access", member_access_name(member->access), "state", member->state, "error",
        json_text(member->fault), "ssh_command",
        json_text(may_log_in ? cluster_ssh_command_as(request->arena, request->cluster, member->login) : NULL),
        "created_at", json_time(member->created_at));
}

static json_t *members_to_json(const Request *request, MemberList members) {
    json_t *items = json_array();
    for (size_t i = 0; i < members.count; i++)
        json_array_append_new(items, member_to_json(request, &members.items[i]));
    return items;
}

static void reply_changed(Request *request, const char *login, Id operation_id) {
    const Member *member =
        operation_id ? member_find(request->ctx, request->cluster->id, text_lower(request->arena, login)) : NULL;
    if (member)
        reply_accepted(request, operation_id, member_to_json(request, member));
}

static void list_members(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    MemberList members = member_list(request->ctx, request->cluster->id, &listing, &total);
    json_t *page = json_page(request, members_to_json(request, members), &listing, total);
    json_object_set_new(page, "lagging_nodes", json_texts(roster_lagging_nodes(request->ctx, request->cluster->id)));
    reply(request, 200, page);
}

static void get_member(Request *request) {
    const Member *member = member_find(request->ctx, request->cluster->id, request_parameter(request, "login"));
    if (member)
        reply(request, 200, member_to_json(request, member));
}

static const TextList *texts_if_given(Input *input, const char *key) {
    TextList *texts = ARENA_NEW(input->ctx->arena, TextList);
    *texts = input_texts(input, key);
    return input_has(input, key) ? texts : NULL;
}

// What can be changed later too. A `user` of null ends the link.
static MemberRequest read_member(Input *input) {
    bool *sudo = ARENA_NEW(input->ctx->arena, bool);
    *sudo = input_bool(input, "sudo", false);
    MemberRequest wanted = {.sudo = input_has(input, "sudo") ? sudo : NULL};
    wanted.public_keys = texts_if_given(input, "public_keys");
    wanted.groups = texts_if_given(input, "groups");
    wanted.user = text_or(input_text(input, "user"), json_object_get(input->object, "user") ? "" : NULL);
    return wanted;
}

static void create_member(Request *request) {
    Input input = input_of(request);
    MemberRequest wanted = read_member(&input);
    wanted.login = input_text(&input, "login");
    wanted.uid = input_decimal(&input, "uid");
    wanted.home = input_text(&input, "home");
    if (input_finish(&input))
        reply_changed(request, wanted.login, member_create(request->ctx, request->project, request->cluster, &wanted));
}

static void update_member(Request *request) {
    Input input = input_of(request);
    MemberRequest wanted = read_member(&input);
    wanted.login = request_parameter(request, "login");
    if (input_finish(&input))
        reply_changed(request, wanted.login, member_update(request->ctx, request->project, request->cluster, &wanted));
}

static void set_access(Request *request, MemberAccess access, const char *jobs) {
    const char *login = request_parameter(request, "login");
    reply_changed(request, login,
                  member_set_access(request->ctx, request->project, request->cluster, login, access, jobs));
}

static void enable_member(Request *request) {
    Input input = input_of(request);
    if (input_finish(&input))
        set_access(request, MEMBER_ACTIVE, NULL);
}

static void end_access(Request *request) {
    Input input = input_of(request);
    const char *jobs = input_text(&input, "jobs");
    if (input_finish(&input))
        set_access(request, text_ends_with(request->path, "/remove") ? MEMBER_REMOVING : MEMBER_DISABLED, jobs);
}

static void import_members(Request *request) {
    MemberImport done = members_import(request->ctx, request->project, request->cluster, request->body, false);
    reply_accepted(request, done.operation_id,
                   json_pack("{s:o, s:o}", "items", members_to_json(request, done.members), "ignored_columns",
                             json_texts(done.ignored_columns)));
}

const Route api_member_routes[] = {
    {"GET", CLUSTER_API "/members", list_members, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/members", create_member, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/import-members", import_members, ACCESS_ADMIN, ROUTE_RAW_BODY},
    {"GET", MEMBER_API, get_member, ACCESS_VIEWER, 0},
    {"PATCH", MEMBER_API, update_member, ACCESS_ADMIN, 0},
    {"POST", MEMBER_API "/remove", end_access, ACCESS_ADMIN, 0},
    {"POST", MEMBER_API "/disable", end_access, ACCESS_ADMIN, 0},
    {"POST", MEMBER_API "/enable", enable_member, ACCESS_ADMIN, 0},
    {0},
};
