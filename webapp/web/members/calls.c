// The JSON calls. routes.c says what each takes and answers.
#include "model/members/member_change.h"
#include "model/members/member_group.h"
#include "model/members/member_import.h"
#include "model/members/roster.h"
#include "model/monitoring/watch.h"
#include "web/kit/kit.h"
#include "web/members/fields.h"
#include "web/members/routes.h"

static void reply_with_member(Request *request, const char *login, Id operation_id) {
    if (operation_id)
        reply_queued(
            request, operation_id,
            ANSWER_OF(request, member_find(request->ctx, request->cluster->id, text_lower(request->arena, login))));
}

void call_list_members(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    OneText group = {0};
    query_read(request, &MEMBERS_QUERY, &group);
    MemberList members = member_list_of_group(request->ctx, request->cluster->id, group.text, &listing, &total);
    TextList lagging = roster_lagging_nodes(request->ctx, request->cluster->id);
    REPLY_PAGE(request, members, &listing, total, json_pack("{so}", "lagging_nodes", json_texts(lagging)));
}

void call_get_member(Request *request) {
    REPLY(request, member_find(request->ctx, request->cluster->id, request_parameter(request, "login")));
}

// What was not sent stays NULL, and so as it is.
static MemberRequest request_of(const Request *request, const MemberValues *values) {
    return (MemberRequest){.login = values->login,
                           .public_keys = input_has(request, "public_keys") ? &values->keys : NULL,
                           .sudo = input_has(request, "sudo") ? &values->sudo : NULL,
                           .user = values->user,
                           .mail = values->mail,
                           .groups = input_has(request, "groups") ? &values->groups : NULL,
                           .uid = values->uid,
                           .home = values->home,
                           .inherit_files = values->inherit_files};
}

void call_create_member(Request *request) {
    MemberValues values = {0};
    if (!input_read(request, &MEMBER_INPUT, &values))
        return;
    MemberRequest wanted = request_of(request, &values);
    reply_with_member(request, values.login, member_create(request->ctx, request->project, request->cluster, &wanted));
}

void call_update_member(Request *request) {
    MemberValues values = {.login = request_parameter(request, "login")};
    if (!input_read(request, &MEMBER_CHANGE_INPUT, &values))
        return;
    MemberRequest wanted = request_of(request, &values);
    reply_with_member(request, values.login, member_update(request->ctx, request->project, request->cluster, &wanted));
}

static void set_access(Request *request, MemberAccess access, const char *jobs) {
    const char *login = request_parameter(request, "login");
    reply_with_member(request, login,
                      member_set_access(request->ctx, request->project, request->cluster, login, access, jobs));
}

void call_enable_member(Request *request) {
    set_access(request, MEMBER_ACTIVE, NULL);
}

void call_end_access(Request *request) {
    OneText jobs = {0};
    if (input_read(request, &ACCESS_INPUT, &jobs))
        set_access(request, text_ends_with(request->path, "/remove") ? MEMBER_REMOVING : MEMBER_DISABLED, jobs.text);
}

void call_import_members(Request *request) {
    MemberImport done = members_import(request->ctx, request->project, request->cluster, request->body, false);
    reply_queued(request, done.operation_id, ANSWER_OF(request, &done));
}

void call_list_member_groups(Request *request) {
    watch_note_viewer(request->ctx, request->cluster->id);
    MemberGroupList groups = member_group_list(request->ctx, request->cluster->id);
    REPLY_LIST(request, groups);
}

void call_get_member_group(Request *request) {
    watch_note_viewer(request->ctx, request->cluster->id);
    REPLY(request, member_group_find(request->ctx, request->cluster->id, request_parameter(request, "group")));
}

static void reply_with_group(Request *request, const char *name, Id operation_id) {
    if (operation_id)
        reply_queued(request, operation_id,
                     ANSWER_OF(request, member_group_find(request->ctx, request->cluster->id,
                                                          text_lower(request->arena, name))));
}

void call_create_member_group(Request *request) {
    MemberGroupRequest wanted = {0};
    if (input_read(request, &MEMBER_GROUP_INPUT, &wanted))
        reply_with_group(request, wanted.name,
                         member_group_create(request->ctx, request->project, request->cluster, &wanted));
}

void call_update_member_group(Request *request) {
    MemberGroupRequest wanted = {.name = request_parameter(request, "group")};
    if (input_read(request, &GROUP_LIMITS_INPUT, &wanted))
        reply_with_group(request, wanted.name,
                         member_group_update(request->ctx, request->project, request->cluster, &wanted));
}

void call_delete_member_group(Request *request) {
    const char *name = request_parameter(request, "group");
    reply_queued(request, member_group_delete(request->ctx, request->project, request->cluster, name), NULL);
}
