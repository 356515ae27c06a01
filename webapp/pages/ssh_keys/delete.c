#include "model/access/ssh_key.h"
#include "pages/kit/dialog.h"
#include "pages/tables.h"

static const SshKey *find_key(Request *request) {
    return ssh_key_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

static void send_dialog(Request *request, const SshKey *key) {
    View *view = dialog_view(request, NAV_SSH_KEYS, project_url(request->arena, request->project, "/ssh-keys"));
    view_set(view, "key.name", key->name);
    view_set(view, "key.fingerprint", key->fingerprint);
    view_set_texts(view, "clusters", key->clusters);
    view_set_flag(view, "dialog.blocked", key->clusters.count > 0);
    frame_send(request, "console/access/ssh_keys/delete.cs", view);
}

static void show_dialog(Request *request) {
    const SshKey *key = find_key(request);
    if (!key)
        return;
    if (ssh_key_is_manageable(request->ctx, request->project, key))
        send_dialog(request, key);
    else
        fail(request->ctx, ERROR_FORBIDDEN, "Only its owner or an admin can delete this key.");
}

static void delete_key(Request *request) {
    const SshKey *key = find_key(request);
    if (!key)
        return;
    if (ssh_key_delete(request->ctx, request->project, key))
        respond_redirect(request, project_url(request->arena, request->project, "/ssh-keys"),
                         text_format(request->arena, "Deleted the key %s.", key->name));
    else
        send_dialog(request, key);
}

const Route ssh_key_delete_routes[] = {
    {"GET", PROJECT_PATH "/ssh-keys/{id}/delete", show_dialog, ACCESS_RESEARCHER, 0},
    {"POST", PROJECT_PATH "/ssh-keys/{id}/delete", delete_key, ACCESS_RESEARCHER, 0},
    {0},
};
