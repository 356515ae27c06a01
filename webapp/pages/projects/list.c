#include "model/access/project_role.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

static const Column COLUMNS[] = {{.label = "Name"},
                                 {.label = "Admins"},
                                 {.label = "People", .style = "number"},
                                 {.label = "Settings", .style = "center"}};

static void add_people(Context *ctx, View *row, const Project *project) {
    ProjectRoleList people = project_role_list(ctx, project);
    TextList admins = {0};
    for (size_t i = 0; i < people.count; i++)
        if (people.items[i].role == ROLE_ADMIN)
            text_list_add(ctx->arena, &admins, people.items[i].name);
    view_set_texts(row, "admins", admins);
    view_set_int(row, "people", (int64_t)people.count);
}

static void show_list(Request *request) {
    View *view = frame_view(request, NAV_PROJECTS);
    ProjectList projects = project_list(request->ctx, request->user);
    for (size_t i = 0; i < projects.count; i++) {
        View *row = view_append(view, "projects");
        view_set(row, "name", projects.items[i].name);
        add_people(request->ctx, row, &projects.items[i]);
        view_set(row, "url", project_url(request->arena, &projects.items[i], "/clusters"));
        view_set(row, "settings_url", project_url(request->arena, &projects.items[i], "/settings"));
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    frame_send(request, "console/access/projects/list.cs", view);
}

static void show_create(Request *request) {
    View *view = dialog_view(request, NAV_PROJECTS, "/projects");
    field_add_sent(request, view, "name");
    frame_send(request, "console/access/projects/create.cs", view);
}

static void create_project(Request *request) {
    const char *name = form_text(request->arena, &request->form, "name");
    if (project_create(request->ctx, name))
        respond_redirect(request, project_url(request->arena, &(Project){.name = name}, "/settings"),
                         text_format(request->arena, "Created the project %s.", name));
    else
        show_create(request);
}

const Route project_list_routes[] = {
    {"GET", "/projects", show_list, ACCESS_OPERATOR, 0},
    {"GET", "/create-project", show_create, ACCESS_OPERATOR, 0},
    {"POST", "/create-project", create_project, ACCESS_OPERATOR, 0},
    {0},
};
