#include "model/members/member_import.h"
#include "web/kit/kit.h"
#include "web/members/member_view.h"
#include "web/members/routes.h"

static const Column COLUMNS[] = {
    {.label = "Login Name"},
    {.label = "Groups"},
    {.label = "Access"},
    {.label = "Home"},
    {.label = "Uid", .style = "number"},
};

static void add_preview(Request *request, View *view, const MemberImport *preview) {
    for (size_t i = 0; i < preview->members.count; i++)
        member_present(request, view_append(view, "preview"), &preview->members.items[i]);
    view_set(view, "preview_count", text_count(request->arena, (int64_t)preview->members.count, "Member"));
    view_set(view, "ignored", text_join(request->arena, preview->ignored_columns, ", "));
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
}

void page_import_members(Request *request) {
    Bytes file = upload_field_read(request, "file");
    MemberImport done = request_is_read(request)
                            ? (MemberImport){0}
                            : members_import(request->ctx, request->project, request->cluster, file,
                                             !text_equal(form_raw(&request->form, "intent"), "apply"));
    if (done.operation_id) {
        members_finish(request, MEMBERS_TAB, "Creating",
                       text_count(request->arena, (int64_t)done.members.count, "member"));
        return;
    }
    View *view = dialog_view(request, NAV_CLUSTERS, url_in_cluster(request, MEMBERS_TAB));
    view_set(view, "cluster.name", request->cluster->name);
    view_set(view, "obstacle", member_obstacle(request->ctx, request->cluster));
    upload_field_add(request, view, "file");
    add_preview(request, view, &done);
    view_set(view, "frame.manual", "/docs/members#importing-a-team");
    frame_send(request, "console/members/import.cs", view);
}
