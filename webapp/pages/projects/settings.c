// A project's people. Each dialog's handler shows it on GET, and acts on POST.
#include "model/access/project_role.h"
#include "pages/kit/confirm.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/kit/table.h"
#include "pages/people/link.h"
#include "pages/tables.h"

#define PEOPLE_PATH PROJECT_PATH "/settings/people"

static const Column COLUMNS[] = {
    {.label = "Name"}, {.label = "Role"}, {.label = "State"}, {.label = "Actions", .style = "center"}};

static const char *settings_url(const Request *request) {
    return project_url(request->arena, request->project, "/settings");
}

static void add_roles(View *field, const char *chosen) {
    for (Role role = ROLE_VIEWER; role < ROLE_OPERATOR; role++) {
        const char *name = role_name(role);
        view_set(field_add_choice(field, name, text_equal(name, chosen)), "meaning", role_meaning(role));
    }
}

static void show_settings(Request *request) {
    View *view = frame_view(request, NAV_SETTINGS);
    bool may_change = request->project->role >= ROLE_ADMIN;
    ProjectRoleList people = project_role_list(request->ctx, request->project);
    for (size_t i = 0; i < people.count; i++) {
        const ProjectRole *person = &people.items[i];
        View *row = view_append(view, "people");
        view_set(row, "name", person->name);
        view_set(row, "role", role_name(person->role));
        view_set(row, "group_role", person->group_role);
        view_set_flag(row, "is_by_hand", person->is_by_hand);
        view_set(row, "state", person->state);
        view_set_flag(row, "is_operator", person->is_operator);
        view_set_flag(row, "may_renew", person->is_invited_here);
        if (may_change)
            view_format(row, "url", "%s/people/%s", settings_url(request), person->name);
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    add_roles(view_child(view, "roles"), NULL);
    if (may_change) {
        view_format(view, "add_url", "%s/people/add", settings_url(request));
        view_format(view, "invite_url", "%s/people/invite", settings_url(request));
    }
    frame_send(request, "console/access/projects/settings.cs", view);
}

static void send_form(Request *request, const char *template_path, const char *name, Role usual) {
    View *view = dialog_view(request, NAV_SETTINGS, settings_url(request));
    field_add(request, view, "name", name);
    add_roles(field_add_sent(request, view, "role"), text_or(form_raw(&request->form, "role"), role_name(usual)));
    frame_send(request, template_path, view);
}

static const char *sent(Request *request, const char *field) {
    return form_text(request->arena, &request->form, field);
}

static void add_person(Request *request) {
    const char *name = sent(request, "name");
    const ProjectRole *person =
        request_is_read(request) ? NULL : project_role_add(request->ctx, request->project, name, sent(request, "role"));
    if (person)
        respond_redirect(request, settings_url(request),
                         text_format(request->arena, "Added %s as %s.", person->name, role_name(person->role)));
    else
        send_form(request, "console/access/projects/add_person.cs", name, ROLE_RESEARCHER);
}

static void invite_person(Request *request) {
    const char *name = sent(request, "name");
    const char *link = request_is_read(request)
                           ? NULL
                           : project_role_invite(request->ctx, request->project, name, sent(request, "role"));
    if (link)
        link_send(request, NAV_SETTINGS, settings_url(request), name, link);
    else
        send_form(request, "console/access/projects/invite_person.cs", name, ROLE_RESEARCHER);
}

static const ProjectRole *person_of(Request *request) {
    return project_role_find(request->ctx, request->project, request_parameter(request, "user"));
}

static void change_role(Request *request) {
    const ProjectRole *person = person_of(request);
    if (!person)
        return;
    if (!request_is_read(request) && project_role_change(request->ctx, request->project, person, sent(request, "role")))
        respond_redirect(request, settings_url(request),
                         text_format(request->arena, "The role of %s is %s.", person->name, sent(request, "role")));
    else
        send_form(request, "console/access/projects/change_role.cs", person->name, person->role);
}

static void remove_person(Request *request) {
    const ProjectRole *person = person_of(request);
    if (!person)
        return;
    bool is_leaving = text_equal(person->name, request->user->name) && !person->is_operator && !person->group_role;
    const char *remainder = person->group_role
                                ? text_format(request->arena, "%s keeps the role %s, which a group gives.",
                                              person->name, person->group_role)
                                : NULL;
    if (!request_is_read(request) && project_role_remove(request->ctx, request->project, person)) {
        respond_redirect(request, is_leaving ? "/" : settings_url(request),
                         text_or(remainder, text_format(request->arena, "Removed %s from %s.", person->name,
                                                        request->project->name)));
        return;
    }
    confirm_send(
        request, NAV_SETTINGS, settings_url(request),
        &(Confirmation){
            .title = "Remove from Project",
            .question = text_format(request->arena, "Remove %s from %s?", is_leaving ? "yourself" : person->name,
                                    request->project->name),
            .effect = text_or(remainder, "Clusters and jobs run on, and SSH keys stay on the clusters that have them."),
            .button = "Remove",
            .is_destructive = true});
}

static void renew_link(Request *request) {
    const ProjectRole *person = person_of(request);
    if (!person)
        return;
    const char *link =
        request_is_read(request) ? NULL : project_role_renew_link(request->ctx, request->project, person);
    if (link) {
        link_send(request, NAV_SETTINGS, settings_url(request), person->name, link);
        return;
    }
    confirm_send(request, NAV_SETTINGS, settings_url(request),
                 &(Confirmation){.title = text_format(request->arena, "New Link: %s", person->name),
                                 .question = "Make a new invitation link? The earlier one stops working.",
                                 .button = "Make Link"});
}

const Route project_settings_routes[] = {
    {"GET", PROJECT_PATH "/settings", show_settings, ACCESS_VIEWER, 0},
    {"GET", PEOPLE_PATH "/add", add_person, ACCESS_ADMIN, 0},
    {"POST", PEOPLE_PATH "/add", add_person, ACCESS_ADMIN, 0},
    {"GET", PEOPLE_PATH "/invite", invite_person, ACCESS_ADMIN, 0},
    {"POST", PEOPLE_PATH "/invite", invite_person, ACCESS_ADMIN, 0},
    {"GET", PEOPLE_PATH "/{user}/role", change_role, ACCESS_ADMIN, 0},
    {"POST", PEOPLE_PATH "/{user}/role", change_role, ACCESS_ADMIN, 0},
    {"GET", PEOPLE_PATH "/{user}/remove", remove_person, ACCESS_ADMIN, 0},
    {"POST", PEOPLE_PATH "/{user}/remove", remove_person, ACCESS_ADMIN, 0},
    {"GET", PEOPLE_PATH "/{user}/link", renew_link, ACCESS_ADMIN, 0},
    {"POST", PEOPLE_PATH "/{user}/link", renew_link, ACCESS_ADMIN, 0},
    {0},
};
