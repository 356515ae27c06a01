// The first page, the list of projects, and a project's people.
#include "model/access/project_role.h"
#include "web/access/fields.h"
#include "web/access/people.h"
#include "web/access/routes.h"
#include "web/access/ways_in.h"

void page_show_home(Request *request) {
    const Project *project = frame_project(request, project_list(request->ctx, request->user));
    if (project)
        respond_redirect(request, project_url(request->arena, project, "/clusters"), NULL);
    else
        frame_send(request, "console/access/no_project.cs", frame_view(request, NAV_NONE));
}

static const Column PROJECT_COLUMNS[] = {{.label = "Name"},
                                         {.label = "Admins"},
                                         {.label = "People", .style = "number"},
                                         {.label = "Settings", .style = "center"}};

static void add_people(Context *ctx, View *row, const Project *project) {
    ProjectRoleList people = project_role_list(ctx, project);
    TextList admins = {0};
    FOR_EACH (person, people)
        if (person->role == ROLE_ADMIN)
            text_list_add(ctx->arena, &admins, person->name);
    view_set_texts(row, "admins", admins);
    view_set_int(row, "people", (int64_t)people.count);
}

void page_show_projects(Request *request) {
    View *view = frame_view(request, NAV_PROJECTS);
    ProjectList projects = project_list(request->ctx, request->user);
    FOR_EACH (project, projects) {
        View *row = view_append(view, "projects");
        view_set(row, "name", project->name);
        add_people(request->ctx, row, project);
        view_set(row, "url", project_url(request->arena, project, "/clusters"));
        view_set(row, "settings_url", project_url(request->arena, project, "/settings"));
    }
    table_add_columns(request, view, PROJECT_COLUMNS, COUNT_OF(PROJECT_COLUMNS), NULL);
    frame_send(request, "console/access/projects/list.cs", view);
}

void page_show_new_project(Request *request) {
    View *view = dialog_view(request, NAV_PROJECTS, "/projects");
    fields_add(request, view, &PROJECT_INPUT, NULL);
    frame_send(request, "console/access/projects/create.cs", view);
}

void page_create_project(Request *request) {
    OneText sent = {0};
    input_read(request, &PROJECT_INPUT, &sent);
    const char *name = sent.text;
    if (project_create(request->ctx, name))
        respond_notice(request, project_url(request->arena, &(Project){.name = name}, "/settings"),
                       "Created the project %s.", name);
    else
        page_show_new_project(request);
}

static const Column PEOPLE_COLUMNS[] = {
    {.label = "Name"}, {.label = "Role"}, {.label = "State"}, {.label = "Actions", .style = "center"}};

static const char *settings_url(const Request *request) {
    return url_in_project(request, "/settings");
}

static void add_roles(View *field, const char *chosen) {
    for (Role role = ROLE_VIEWER; role < ROLE_OPERATOR; role++) {
        const char *name = role_name(role);
        view_set(field_add_choice(field, name, text_equal(name, chosen)), "meaning", role_meaning(role));
    }
}

void page_show_settings(Request *request) {
    View *view = frame_view(request, NAV_SETTINGS);
    bool may_change = request->project->role >= ROLE_ADMIN;
    ProjectRoleList people = project_role_list(request->ctx, request->project);
    FOR_EACH (person, people) {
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
    table_add_columns(request, view, PEOPLE_COLUMNS, COUNT_OF(PEOPLE_COLUMNS) - !may_change, NULL);
    add_roles(view_child(view, "roles"), NULL);
    if (may_change) {
        ways_in_add_warnings(request, view, request->project->id);
        view_format(view, "add_url", "%s/people/add", settings_url(request));
        view_format(view, "invite_url", "%s/people/invite", settings_url(request));
    }
    frame_send(request, "console/access/projects/settings.cs", view);
}

static View *form_view(Request *request, const char *name, Role usual) {
    View *view = dialog_view(request, NAV_SETTINGS, settings_url(request));
    field_add(request, view, "name", name);
    add_roles(field_add_sent(request, view, "role"), text_or(form_raw(&request->form, "role"), role_name(usual)));
    return view;
}

void page_add_person(Request *request) {
    RoleRequest wanted = {0};
    const ProjectRole *person = input_read(request, &PROJECT_PERSON_INPUT, &wanted)
                                    ? project_role_add(request->ctx, request->project, wanted.name, wanted.role)
                                    : NULL;
    if (person)
        respond_notice(request, settings_url(request), "Added %s as %s.", person->name, role_name(person->role));
    else
        frame_send(request, "console/access/projects/add_person.cs", form_view(request, wanted.name, ROLE_RESEARCHER));
}

void page_invite_person(Request *request) {
    RoleRequest wanted = {0};
    const char *link = input_read(request, &PROJECT_PERSON_INPUT, &wanted)
                           ? project_role_invite(request->ctx, request->project, wanted.name, wanted.role)
                           : NULL;
    if (link)
        link_send(request, NAV_SETTINGS, settings_url(request), wanted.name, link);
    else
        frame_send(request, "console/access/projects/invite_person.cs",
                   form_view(request, wanted.name, ROLE_RESEARCHER));
}

static const ProjectRole *person_of(Request *request) {
    return project_role_find(request->ctx, request->project, request_parameter(request, "user"));
}

typedef struct {
    const ProjectRole *person;
    Role role;
} Demotion;

static bool demote(Request *request, const void *subject, Revocation *revocation) {
    const Demotion *demotion = subject;
    return project_role_change(request->ctx, request->project, demotion->person, role_name(demotion->role), revocation);
}

// The role is chosen in the same dialog, so it has a preview for each lower one. The lowest ends the most, and is
// listed.
static void send_role_form(Request *request, const ProjectRole *person) {
    View *view = form_view(request, person->name, person->role);
    int lowest = person->group_role ? role_named(person->group_role) : ROLE_VIEWER;
    for (int role = lowest; role < (int)person->role; role++)
        ways_in_add_preview(request, role == lowest ? view : view_new(request->arena), demote,
                            &(Demotion){person, (Role)role});
    frame_send(request, "console/access/projects/change_role.cs", view);
}

void page_change_role(Request *request) {
    const ProjectRole *person = person_of(request);
    if (!person)
        return;
    RoleRequest wanted = {0};
    if (input_read(request, &ROLE_INPUT, &wanted) &&
        project_role_change(request->ctx, request->project, person, wanted.role, &wanted.revocation))
        respond_notice(request, settings_url(request), "The role of %s is %s.", person->name, wanted.role);
    else
        send_role_form(request, person);
}

static bool remove_person(Request *request, const void *person, Revocation *revocation) {
    return project_role_remove(request->ctx, request->project, person, revocation);
}

void page_remove_person(Request *request) {
    const ProjectRole *person = person_of(request);
    if (!person)
        return;
    bool is_leaving = text_equal(person->name, request->user->name) && !person->is_operator && !person->group_role;
    const char *remainder = person->group_role
                                ? text_format(request->arena, "%s keeps the role %s, which a group gives.",
                                              person->name, person->group_role)
                                : NULL;
    if (ways_in_submit(request, remove_person, person)) {
        respond_redirect(request, is_leaving ? "/" : settings_url(request),
                         text_or(remainder, text_format(request->arena, "Removed %s from %s.", person->name,
                                                        request->project->name)));
        return;
    }
    ways_in_confirm(
        request, NAV_SETTINGS, settings_url(request),
        &(Confirmation){
            .title = "Remove from Project",
            .question = text_format(request->arena, "Remove %s from %s?", is_leaving ? "yourself" : person->name,
                                    request->project->name),
            .effect = text_or(remainder,
                              "Their console sessions and API tokens lose this project at once. Its clusters run on."),
            .button = "Remove"},
        remove_person, person);
}

void page_renew_link(Request *request) {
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
