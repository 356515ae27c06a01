#include "pages/kit/frame.h"
#include "pages/tables.h"

static void show_home(Request *request) {
    ProjectList projects = project_list(request->ctx, request->user);
    if (projects.count > 0)
        respond_redirect(request, project_url(request->arena, &projects.items[0], "/clusters"), NULL);
    else
        frame_send(request, "console/no_project.cs", frame_view(request, NAV_NONE));
}

const Route home_routes[] = {
    {"GET", "/", show_home, ACCESS_SIGNED_IN, 0},
    {0},
};
