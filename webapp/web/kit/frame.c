#include "web/kit/frame.h"

static const char PROJECT_COOKIE[] = "drover_project";

enum {
    PROJECT_COOKIE_SECONDS = 365 * 24 * 60 * 60
};

typedef struct {
    const char *group;
    const char *label;
    const char *icon;
    const char *path; // below the project, except for an operator's entries
    Role role;
    const char *manual; // the page that explains it
} NavInfo;

static const NavInfo NAVIGATION[NAV_NONE] = {
    [NAV_CLUSTERS] = {"PRODUCTS", "Training Cluster", "server", "/clusters", ROLE_VIEWER, NULL},
    [NAV_SSH_KEYS] = {"RESOURCES", "SSH Keys", "key-round", "/ssh-keys", ROLE_VIEWER,
                      "/docs/getting-started#2-have-an-ssh-key"},
    [NAV_VOLUMES] = {"RESOURCES", "Volumes", "hard-drive", "/volumes", ROLE_VIEWER, "/docs/volumes"},
    [NAV_REGISTRIES] = {"RESOURCES", "Registries", "container", "/registries", ROLE_VIEWER, "/docs/registries"},
    [NAV_SECURITY_GROUPS] = {"RESOURCES", "Security Groups", "shield", "/security-groups", ROLE_VIEWER,
                             "/docs/security-groups"},
    [NAV_ADDRESSES] = {"RESOURCES", "Addresses", "globe", "/addresses", ROLE_VIEWER, "/docs/network"},
    [NAV_PRIVATE_CLUSTERS] = {"RESOURCES", "Private Clusters", "lock", "/private-clusters", ROLE_VIEWER,
                              "/docs/billing#private-clusters"},
    [NAV_ALERTS] = {"PROJECT", "Alerts", "bell", "/alerts", ROLE_VIEWER, "/docs/alerts"},
    [NAV_BILLING] = {"PROJECT", "Usage & Billing", "wallet", "/billing", ROLE_VIEWER, "/docs/billing"},
    [NAV_AUDIT_LOG] = {"PROJECT", "Audit Log", "scroll-text", "/audit-log", ROLE_ADMIN,
                       "/docs/people-and-projects#audit-log"},
    [NAV_SETTINGS] = {"PROJECT", "Settings", "settings", "/settings", ROLE_VIEWER, "/docs/people-and-projects"},
    [NAV_MACHINES] = {"OPERATOR", "Machines", "cpu", "/machines", ROLE_OPERATOR, "/docs/machines"},
    [NAV_CATALOG] = {"OPERATOR", "Catalog", "library", "/catalog", ROLE_OPERATOR, "/docs/catalog"},
    [NAV_PEOPLE] = {"OPERATOR", "People", "users", "/people", ROLE_OPERATOR, "/docs/people-and-projects"},
    [NAV_PROJECTS] = {"OPERATOR", "Projects", "folder", "/projects", ROLE_OPERATOR, "/docs/people-and-projects"},
    [NAV_FULL_AUDIT_LOG] = {"OPERATOR", "Full Audit Log", "history", "/audit-log", ROLE_OPERATOR,
                            "/docs/people-and-projects#audit-log"},
};

static void add_navigation(Arena *arena, View *frame, const Project *project, NavEntry current) {
    const char *title = NULL;
    View *group = NULL;
    for (size_t i = 0; i < COUNT_OF(NAVIGATION); i++) {
        const NavInfo *info = &NAVIGATION[i];
        if (project->role < info->role)
            continue;
        if (!group || !text_equal(title, info->group)) {
            title = info->group;
            group = view_append(frame, "groups");
            view_set(group, "title", title);
        }
        View *entry = view_append(group, "entries");
        view_set(entry, "label", info->label);
        view_set(entry, "icon", info->icon);
        view_set(entry, "url", info->role == ROLE_OPERATOR ? info->path : project_url(arena, project, info->path));
        view_set_flag(entry, "current", i == current);
    }
}

// Choosing another project stays in the same part of the console, where the role there allows.
static const char *path_in(const Project *project, NavEntry current) {
    bool stays = current < NAV_MACHINES && project->role >= NAVIGATION[current].role;
    return NAVIGATION[stays ? current : NAV_CLUSTERS].path;
}

static void add_projects(Arena *arena, View *frame, ProjectList projects, const Project *chosen, NavEntry current) {
    FOR_EACH (project, projects) {
        View *item = view_append(frame, "projects");
        view_set(item, "label", project->name);
        view_set(item, "url", project_url(arena, project, path_in(project, current)));
        view_set_flag(item, "current", project->id == chosen->id);
    }
}

const Project *frame_project(Request *request, ProjectList projects) {
    const char *last = request_cookie(request, PROJECT_COOKIE);
    if (request->project) {
        if (!text_equal(last, request->project->name))
            response_set_cookie(request, PROJECT_COOKIE, request->project->name, PROJECT_COOKIE_SECONDS);
        return request->project;
    }
    FOR_EACH (project, projects)
        if (text_equal(project->name, last))
            return project;
    return projects.items;
}

View *frame_view(Request *request, NavEntry current) {
    View *view = view_new(request->arena);
    View *frame = view_child(view, "frame");
    view_set(frame, "user", request->user->name);
    view_set(frame, "here", request->target);
    view_set(frame, "manual", current < NAV_NONE ? NAVIGATION[current].manual : NULL);

    ProjectList projects = request->project ? request->projects : project_list(request->ctx, request->user);
    const Project *project = frame_project(request, projects);
    if (!project)
        return view;
    view_set(frame, "project", project->name);
    view_set(frame, "role", role_name(project->role));
    add_projects(request->arena, frame, projects, project, current);
    add_navigation(request->arena, frame, project, current);
    return view;
}

void frame_send(Request *request, const char *template_path, View *view) {
    if (!failed_fatally(request->ctx))
        page_send(request, template_path, view);
}
