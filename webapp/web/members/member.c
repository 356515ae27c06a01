// The dialogs for one member: Create, Edit, Disable, Remove and Enable.
#include "base/settings.h"
#include "model/access/project_role.h"
#include "model/jobs/job.h"
#include "model/members/member_change.h"
#include "model/members/member_group.h"
#include "web/kit/kit.h"
#include "web/members/fields.h"
#include "web/members/member_view.h"
#include "web/members/routes.h"
#include "web/monitoring/snapshot_view.h"

// As they were sent, or else the member's. The default group stays first, whatever the order of the check boxes.
static MemberValues values_of(Request *request, const Member *member) {
    MemberValues values = {.user = "", .mail = ""};
    if (request_is_read(request) && member)
        return (MemberValues){.keys = member->keys,
                              .sudo = member->sudo,
                              .user = member->user,
                              .mail = member->mail,
                              .groups = member->groups};
    input_read(request, &MEMBER_INPUT, &values);
    TextList ticked = values.groups;
    values.groups = (TextList){0};
    if (member && member->groups.count && text_list_has(ticked, member->groups.items[0]))
        text_list_add(request->arena, &values.groups, member->groups.items[0]);
    for (size_t i = 0; i < ticked.count; i++)
        text_list_add(request->arena, &values.groups, ticked.items[i]);
    return values;
}

// Operators are not among the project's people, so the one who is linked, and the one who asks, are added.
static void add_users(Request *request, View *view, const char *chosen) {
    ProjectRoleList people = project_role_list(request->ctx, request->project);
    TextList names = {0};
    FOR_EACH (person, people)
        if (!text_equal(person->state, "disabled"))
            text_list_add(request->arena, &names, person->name);
    const char *const others[] = {request->user->name, chosen};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (!text_is_empty(others[i]) && !text_list_has(names, others[i]))
            text_list_add(request->arena, &names, others[i]);
    View *field = field_add(request, view, "user", NULL);
    FOR_EACH_TEXT (name, names)
        field_add_choice(field, name, text_equal(name, chosen));
}

static void add_groups(Request *request, View *view, TextList chosen) {
    TextList names = member_group_names(request->ctx, request->cluster->id);
    View *field = field_add(request, view, "groups", NULL);
    FOR_EACH_TEXT (name, names)
        field_add_choice(field, name, text_list_has(chosen, name));
}

static void send_form(Request *request, const Member *member, const MemberValues *values) {
    View *view = dialog_view(request, NAV_CLUSTERS, url_in_cluster(request, MEMBERS_TAB));
    const char *obstacle = member ? NULL : member_obstacle(request->ctx, request->cluster);
    dialog_block(view, obstacle);
    if (member)
        member_present(request, view_child(view, "member"), member);
    fields_add(request, view, &MEMBER_INPUT, values);
    field_add(request, view, "public_keys", text_join(request->arena, values->keys, "\n"));
    view_set_flag(view, "has_mail_server", request->ctx->settings->smtp_url != NULL);
    add_users(request, view, values->user);
    add_groups(request, view, values->groups);
    frame_send(request, "console/members/form.cs", view);
}

void page_save_member(Request *request) {
    Context *ctx = request->ctx;
    const char *login = request_parameter(request, "login");
    const Member *member = login ? member_find(ctx, request->cluster->id, login) : NULL;
    if (failed(ctx))
        return;
    MemberValues values = values_of(request, member);
    MemberRequest wanted = {.login = member ? login : values.login,
                            .public_keys = &values.keys,
                            .sudo = &values.sudo,
                            .user = values.user,
                            .mail = values.mail,
                            .groups = &values.groups,
                            .uid = values.uid,
                            .home = values.home,
                            .inherit_files = values.inherit_files};
    if (!request_is_read(request) &&
        (member ? member_update : member_create)(ctx, request->project, request->cluster, &wanted))
        members_finish(request, MEMBERS_TAB, member ? "Updating" : "Creating",
                       text_lower(request->arena, wanted.login));
    else
        send_form(request, member, &values);
}

static const Member *member_of_request(Request *request) {
    return member_find(request->ctx, request->cluster->id, request_parameter(request, "login"));
}

static bool was_set(Request *request, const Member *member, MemberAccess access) {
    static const char *const DOING[] = {"Enabling", "Disabling", "Removing"};
    OneText jobs = {0};
    if (!input_read(request, &ACCESS_INPUT, &jobs) ||
        !member_set_access(request->ctx, request->project, request->cluster, member->login, access, jobs.text))
        return false;
    members_finish(request, MEMBERS_TAB, DOING[access], member->login);
    return true;
}

static void add_jobs(Request *request, View *view, const Member *member) {
    JobCountList counts = member_preview_jobs(request->ctx, request->cluster->id, member->login);
    TextList parts = {0};
    FOR_EACH (count, counts)
        text_list_format(request->arena, &parts, "%s %s", text_count(request->arena, count->jobs, "job"),
                         text_lower(request->arena, count->state));
    view_set(view, "job_counts", text_join(request->arena, parts, ", "));
    view_set(view, "jobs_url", url_in_cluster(request, "/jobs?user=%s", member->login));
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
}

void page_end_access(Request *request) {
    const Member *member = member_of_request(request);
    bool removes = text_ends_with(request->path, "/remove");
    if (!member || was_set(request, member, removes ? MEMBER_REMOVING : MEMBER_DISABLED))
        return;
    View *view = dialog_view(request, NAV_CLUSTERS, url_in_cluster(request, MEMBERS_TAB));
    view_set(view, "title", removes ? "Remove Member" : "Disable Member");
    view_set_flag(view, "removes", removes);
    member_present(request, view_child(view, "member"), member);
    field_add_sent(request, view, "jobs");
    add_jobs(request, view, member);
    frame_send(request, "console/members/end_access.cs", view);
}

void page_enable_member(Request *request) {
    const Member *member = member_of_request(request);
    if (member && !was_set(request, member, MEMBER_ACTIVE))
        confirm_send(request, NAV_CLUSTERS, url_in_cluster(request, MEMBERS_TAB),
                     &(Confirmation){
                         .title = "Enable Member",
                         .question = text_format(request->arena, "Let %s log in and submit jobs again?", member->login),
                         .button = "Enable"});
}
