#include "pages/kit/confirm.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/kit/table.h"
#include "pages/security_groups/group.h"
#include "pages/tables.h"

static const Column COLUMNS[] = {
    {.label = "Name"},
    {.label = "Rules", .style = "number"},
    {.label = "SSH"},
    {.label = "Used By", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

static void show_list(Request *request) {
    View *view = frame_view(request, NAV_SECURITY_GROUPS);
    bool may_change = request->project->role >= ROLE_ADMIN;
    SecurityGroupList groups = security_group_list(request->ctx, request->project->id);
    for (size_t i = 0; i < groups.count; i++) {
        const SecurityGroup *group = &groups.items[i];
        View *row = view_append(view, "groups");
        view_set(row, "name", group->name);
        view_set(row, "description", group->description);
        view_set(row, "url", group_url(request, group, ""));
        view_set_int(row, "rules", (int64_t)group->rules.count);
        view_set_flag(row, "allows_ssh", group->allows_ssh);
        view_set_texts(row, "clusters", group->clusters);
        view_set(row, "delete_url", may_change ? group_url(request, group, "/delete") : NULL);
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    if (may_change)
        view_set(view, "create_url", project_url(request->arena, request->project, "/create-security-group"));
    frame_send(request, "console/network/security_groups/list.cs", view);
}

static void show_create(Request *request) {
    View *view = dialog_view(request, NAV_SECURITY_GROUPS, group_list_url(request));
    field_add_sent(request, view, "name");
    field_add_sent(request, view, "description");
    frame_send(request, "console/network/security_groups/create.cs", view);
}

static void create_group(Request *request) {
    const SecurityGroup *group =
        security_group_create(request->ctx, request->project->id, form_text(request->arena, &request->form, "name"),
                              form_text(request->arena, &request->form, "description"));
    if (group)
        respond_redirect(request, group_url(request, group, ""),
                         text_format(request->arena, "Created the security group %s.", group->name));
    else
        show_create(request);
}

static void confirm_delete(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (!group)
        return;
    if (!request_is_read(request) && security_group_delete(request->ctx, group)) {
        respond_redirect(request, group_list_url(request),
                         text_format(request->arena, "Deleted the security group %s.", group->name));
        return;
    }
    confirm_send(
        request, NAV_SECURITY_GROUPS, group_list_url(request),
        &(Confirmation){.title = "Delete Security Group",
                        .question = text_format(request->arena, "Delete %s and its %s?", group->name,
                                                text_count(request->arena, (int64_t)group->rules.count, "rule")),
                        .obstacle = security_group_delete_obstacle(request->arena, group),
                        .button = "Delete",
                        .is_destructive = true});
}

const Route security_group_list_routes[] = {
    {"GET", PROJECT_PATH "/security-groups", show_list, ACCESS_VIEWER, 0},
    {"GET", PROJECT_PATH "/create-security-group", show_create, ACCESS_ADMIN, 0},
    {"POST", PROJECT_PATH "/create-security-group", create_group, ACCESS_ADMIN, 0},
    {"GET", GROUP_PATH "/delete", confirm_delete, ACCESS_ADMIN, 0},
    {"POST", GROUP_PATH "/delete", confirm_delete, ACCESS_ADMIN, 0},
    {0},
};
