#include <inttypes.h>

#include "model/access/ssh_key.h"
#include "pages/kit/frame.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

static const Column COLUMNS[] = {
    {.label = "Name"},
    {.label = "Fingerprint"},
    {.label = "Used By", .style = "secondary"},
    {.label = "Added By", .style = "secondary"},
    {.label = "Added At", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

static void add_row(Request *request, View *view, const SshKey *key) {
    View *row = view_append(view, "keys");
    view_set(row, "name", key->name);
    view_set(row, "type", key->type);
    view_set(row, "fingerprint", key->fingerprint);
    view_set(row, "owner", key->owner);
    view_set_time(row, "created_at", key->created_at);
    view_set_texts(row, "clusters", key->clusters);
    if (ssh_key_is_manageable(request->ctx, request->project, key))
        view_format(row, "delete_url", "%s/%" PRId64 "/delete",
                    project_url(request->arena, request->project, "/ssh-keys"), key->id);
}

static void show_list(Request *request) {
    View *view = frame_view(request, NAV_SSH_KEYS);
    SshKeyList keys = ssh_key_list(request->ctx, request->project->id);
    for (size_t i = 0; i < keys.count; i++)
        add_row(request, view, &keys.items[i]);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    if (request->project->role >= ROLE_RESEARCHER)
        view_set(view, "add_url", project_url(request->arena, request->project, "/ssh-keys/new"));
    frame_send(request, "console/access/ssh_keys/list.cs", view);
}

const Route ssh_key_list_routes[] = {
    {"GET", PROJECT_PATH "/ssh-keys", show_list, ACCESS_VIEWER, 0},
    {0},
};
