#include "api/reply.h"
#include "api/routes.h"

static void list_projects(Request *request) {
    ProjectList projects = project_list(request->ctx, request->user);
    json_t *items = json_array();
    for (size_t i = 0; i < projects.count; i++)
        json_array_append_new(
            items, json_pack("{s:s, s:s}", "name", projects.items[i].name, "role", role_name(projects.items[i].role)));
    reply_list(request, items);
}

const Route api_project_routes[] = {
    {"GET", API "/projects", list_projects, ACCESS_SIGNED_IN, 0},
    {0},
};
