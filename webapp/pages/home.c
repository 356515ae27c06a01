#include "pages/kit/frame.h"
#include "pages/tables.h"

static void show_home(Request *request) {
    const Project *project = frame_project(request, project_list(request->ctx, request->user));
    if (project)
        respond_redirect(request, project_url(request->arena, project, "/clusters"), NULL);
    else
        frame_send(request, "console/access/no_project.cs", frame_view(request, NAV_NONE));
}

const Route home_routes[] = {
    {"GET", "/", show_home, ACCESS_SIGNED_IN, 0},
    {0},
};
