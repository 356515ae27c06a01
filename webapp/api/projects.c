#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/access/project_role.h"

static json_t *project_to_json(const Project *project) {
    return json_pack("{s:s, s:s}", "name", project->name, "role", role_name(project->role));
}

static void list_projects(Request *request) {
    ProjectList projects = project_list(request->ctx, request->user);
    json_t *items = json_array();
    for (size_t i = 0; i < projects.count; i++)
        json_array_append_new(items, project_to_json(&projects.items[i]));
    reply_list(request, items);
}

static void create_project(Request *request) {
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    input_finish(&input);
    if (project_create(request->ctx, name))
        reply(request, 201, project_to_json(&(Project){.name = name, .role = ROLE_OPERATOR}));
}

static json_t *role_to_json(const ProjectRole *person) {
    return json_pack("{s:s, s:s, s:o, s:s}", "name", person->name, "role", role_name(person->role), "group_role",
                     json_text(person->group_role), "state", person->state);
}

static void reply_role(Request *request, int status, const char *name, const char *link) {
    const ProjectRole *person = project_role_find(request->ctx, request->project, name);
    if (!person)
        return;
    json_t *body = role_to_json(person);
    if (link && !request->dry_run)
        json_object_set_new(body, "link", json_text(link));
    reply(request, status, body);
}

static const ProjectRole *person_of(Request *request) {
    return project_role_find(request->ctx, request->project, request_parameter(request, "user"));
}

static void list_roles(Request *request) {
    ProjectRoleList roles = project_role_list(request->ctx, request->project);
    json_t *items = json_array();
    for (size_t i = 0; i < roles.count; i++)
        json_array_append_new(items, role_to_json(&roles.items[i]));
    reply_list(request, items);
}

static void add_role(Request *request) {
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    const char *role = input_text(&input, "role");
    bool invite = input_bool(&input, "invite", false);
    input_finish(&input);
    const char *link = invite ? project_role_invite(request->ctx, request->project, name, role) : NULL;
    if (link || (!invite && project_role_add(request->ctx, request->project, name, role)))
        reply_role(request, 201, name, link);
}

static void change_role(Request *request) {
    const ProjectRole *person = person_of(request);
    if (!person)
        return;
    Input input = input_of(request);
    const char *role = input_text(&input, "role");
    input_finish(&input);
    if (project_role_change(request->ctx, request->project, person, role))
        reply_role(request, 200, person->name, NULL);
}

static void remove_role(Request *request) {
    const ProjectRole *person = person_of(request);
    if (person && project_role_remove(request->ctx, request->project, person))
        reply_done(request);
}

static void renew_link(Request *request) {
    const ProjectRole *person = person_of(request);
    const char *link = person ? project_role_renew_link(request->ctx, request->project, person) : NULL;
    if (link)
        reply_role(request, 201, person->name, link);
}

const Route api_project_routes[] = {
    {"GET", API "/projects", list_projects, ACCESS_SIGNED_IN, 0},
    {"POST", API "/projects", create_project, ACCESS_OPERATOR, 0},
    {"GET", PROJECT_API "/people", list_roles, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/people", add_role, ACCESS_ADMIN, 0},
    {"PATCH", PROJECT_API "/people/{user}", change_role, ACCESS_ADMIN, 0},
    {"DELETE", PROJECT_API "/people/{user}", remove_role, ACCESS_ADMIN, 0},
    {"POST", PROJECT_API "/people/{user}/link", renew_link, ACCESS_ADMIN, 0},
    {0},
};
