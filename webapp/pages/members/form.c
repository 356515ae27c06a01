// Create Member and Edit Member.
#include "model/access/project_role.h"
#include "model/members/member_change.h"
#include "model/members/member_group.h"
#include "pages/kit/field.h"
#include "pages/members/member_view.h"

// The form's values: as they were sent, or else the member's.
typedef struct {
    TextList keys;
    bool sudo;
    const char *user;
    TextList groups;
} Values;

// The default group stays first, whatever the order of the check boxes.
static Values values_of(Request *request, const Member *member) {
    Arena *arena = request->arena;
    if (request_is_read(request))
        return member ? (Values){member->keys, member->sudo, member->user, member->groups} : (Values){0};
    Values values = {.sudo = form_raw(&request->form, "sudo") != NULL,
                     .user = form_text(arena, &request->form, "user")};
    text_list_add(arena, &values.keys, form_raw(&request->form, "public_keys"));
    TextList ticked = form_texts(arena, &request->form, "groups");
    if (member && member->groups.count && text_list_has(ticked, member->groups.items[0]))
        text_list_add(arena, &values.groups, member->groups.items[0]);
    for (size_t i = 0; i < ticked.count; i++)
        text_list_add(arena, &values.groups, ticked.items[i]);
    return values;
}

// Operators are not among the project's people, so the one who is linked, and the one who asks, are added.
static void add_users(Request *request, View *view, const char *chosen) {
    ProjectRoleList people = project_role_list(request->ctx, request->project);
    TextList names = {0};
    for (size_t i = 0; i < people.count; i++)
        if (!text_equal(people.items[i].state, "disabled"))
            text_list_add(request->arena, &names, people.items[i].name);
    const char *const others[] = {request->user->name, chosen};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (!text_is_empty(others[i]) && !text_list_has(names, others[i]))
            text_list_add(request->arena, &names, others[i]);
    View *field = field_add(request, view, "user", NULL);
    for (size_t i = 0; i < names.count; i++)
        field_add_choice(field, names.items[i], text_equal(names.items[i], chosen));
}

static void add_groups(Request *request, View *view, TextList chosen) {
    TextList names = member_group_names(request->ctx, request->cluster->id);
    View *field = field_add(request, view, "groups", NULL);
    for (size_t i = 0; i < names.count; i++)
        field_add_choice(field, names.items[i], text_list_has(chosen, names.items[i]));
}

static void send_form(Request *request, const Member *member, const Values *values) {
    View *view = dialog_view(request, NAV_CLUSTERS, members_url(request, MEMBERS_TAB));
    const char *obstacle = member ? NULL : member_obstacle(request->ctx, request->cluster);
    view_set(view, "dialog.obstacle", obstacle);
    view_set_flag(view, "dialog.blocked", obstacle != NULL);
    if (member)
        member_present(request, view_child(view, "member"), member);
    field_add_sent(request, view, "login");
    field_add_sent(request, view, "uid");
    field_add_sent(request, view, "home");
    field_add(request, view, "public_keys", text_join(request->arena, values->keys, "\n"));
    field_add(request, view, "sudo", values->sudo ? "yes" : NULL);
    add_users(request, view, values->user);
    add_groups(request, view, values->groups);
    frame_send(request, "console/members/form.cs", view);
}

static void save_member(Request *request) {
    Context *ctx = request->ctx;
    const char *login = request_parameter(request, "login");
    const Member *member = login ? member_find(ctx, request->cluster->id, login) : NULL;
    if (failed(ctx))
        return;
    Values values = values_of(request, member);
    MemberRequest wanted = {.login = member ? login : form_text(request->arena, &request->form, "login"),
                            .public_keys = &values.keys,
                            .sudo = &values.sudo,
                            .user = values.user,
                            .groups = &values.groups,
                            .uid = form_text(request->arena, &request->form, "uid"),
                            .home = form_text(request->arena, &request->form, "home")};
    if (!request_is_read(request) &&
        (member ? member_update : member_create)(ctx, request->project, request->cluster, &wanted))
        members_finish(request, MEMBERS_TAB, member ? "Updating" : "Creating",
                       text_lower(request->arena, wanted.login));
    else
        send_form(request, member, &values);
}

const Route member_form_routes[] = {
    {"GET", CLUSTER_PATH "/create-member", save_member, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/create-member", save_member, ACCESS_ADMIN, 0},
    {"GET", MEMBER_PATH "/edit", save_member, ACCESS_ADMIN, 0},
    {"POST", MEMBER_PATH "/edit", save_member, ACCESS_ADMIN, 0},
    {0},
};
