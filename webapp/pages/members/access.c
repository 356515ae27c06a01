// Disable, Remove and Enable Member.
#include "model/jobs/job.h"
#include "model/members/member_change.h"
#include "pages/cluster/snapshot_view.h"
#include "pages/kit/confirm.h"
#include "pages/kit/field.h"
#include "pages/members/member_view.h"

static const Member *member_of_request(Request *request) {
    return member_find(request->ctx, request->cluster->id, request_parameter(request, "login"));
}

static bool was_set(Request *request, const Member *member, MemberAccess access) {
    static const char *const DOING[] = {"Enabling", "Disabling", "Removing"};
    if (request_is_read(request) || !member_set_access(request->ctx, request->project, request->cluster, member->login,
                                                       access, form_raw(&request->form, "jobs")))
        return false;
    members_finish(request, MEMBERS_TAB, DOING[access], member->login);
    return true;
}

static void add_jobs(Request *request, View *view, const Member *member) {
    JobCountList counts = job_counts(request->ctx, request->cluster->id, &(JobFilter){.user = member->login});
    TextList parts = {0};
    for (size_t i = 0; i < counts.count; i++)
        text_list_add(request->arena, &parts,
                      text_format(request->arena, "%s %s", text_count(request->arena, counts.items[i].jobs, "job"),
                                  text_lower(request->arena, counts.items[i].state)));
    view_set(view, "job_counts", text_join(request->arena, parts, ", "));
    view_set(view, "jobs_url", members_url(request, "/jobs?user=%s", member->login));
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
}

static void end_access(Request *request) {
    const Member *member = member_of_request(request);
    bool removes = text_ends_with(request->path, "/remove");
    if (!member || was_set(request, member, removes ? MEMBER_REMOVING : MEMBER_DISABLED))
        return;
    View *view = dialog_view(request, NAV_CLUSTERS, members_url(request, MEMBERS_TAB));
    view_set(view, "title", removes ? "Remove Member" : "Disable Member");
    view_set_flag(view, "removes", removes);
    member_present(request, view_child(view, "member"), member);
    field_add_sent(request, view, "jobs");
    add_jobs(request, view, member);
    frame_send(request, "console/members/end_access.cs", view);
}

static void enable(Request *request) {
    const Member *member = member_of_request(request);
    if (member && !was_set(request, member, MEMBER_ACTIVE))
        confirm_send(request, NAV_CLUSTERS, members_url(request, MEMBERS_TAB),
                     &(Confirmation){
                         .title = "Enable Member",
                         .question = text_format(request->arena, "Let %s log in and submit jobs again?", member->login),
                         .button = "Enable"});
}

const Route member_access_routes[] = {
    {"GET", MEMBER_PATH "/disable", end_access, ACCESS_ADMIN, 0},
    {"POST", MEMBER_PATH "/disable", end_access, ACCESS_ADMIN, 0},
    {"GET", MEMBER_PATH "/remove", end_access, ACCESS_ADMIN, 0},
    {"POST", MEMBER_PATH "/remove", end_access, ACCESS_ADMIN, 0},
    {"GET", MEMBER_PATH "/enable", enable, ACCESS_ADMIN, 0},
    {"POST", MEMBER_PATH "/enable", enable, ACCESS_ADMIN, 0},
    {0},
};
