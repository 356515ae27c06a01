// What surrounds every signed-in page: the sidebar, the project selector and the user's menu.
#pragma once

#include "http/page.h"

// The sidebar's entries, in order. Each is shown only to those whose role may open it.
typedef enum {
    NAV_CLUSTERS,
    NAV_SSH_KEYS,
    NAV_VOLUMES,
    NAV_REGISTRIES,
    NAV_SECURITY_GROUPS,
    NAV_ADDRESSES,
    NAV_PRIVATE_CLUSTERS,
    NAV_ALERTS,
    NAV_BILLING,
    NAV_AUDIT_LOG,
    NAV_SETTINGS,
    // Outside any project:
    NAV_MACHINES,
    NAV_CATALOG,
    NAV_PEOPLE,
    NAV_PROJECTS,
    NAV_FULL_AUDIT_LOG,
    NAV_NONE,
} NavEntry;

// The request's project or, outside any, the one that this browser showed last, or else the first. NULL for none.
const Project *frame_project(Request *request, ProjectList projects);

// A view with `frame` filled in and `current` marked in the sidebar.
View *frame_view(Request *request, NavEntry current);

// `page_send`, unless the context has failed fatally: what was read cannot be trusted, so the error page follows.
void frame_send(Request *request, const char *template_path, View *view);
