// A project's SSH keys.
#include <inttypes.h>

#include "model/access/ssh_key.h"
#include "web/access/fields.h"
#include "web/access/routes.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {
    {.label = "Name"},
    {.label = "Fingerprint"},
    {.label = "Opens", .style = "secondary"},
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
    view_set_texts(row, "members", key->members);
    view_set_flag(row, "is_abandoned", key->is_abandoned);
    if (ssh_key_is_manageable(request->ctx, request->project, key))
        view_format(row, "delete_url", "%s/%" PRId64 "/delete", url_in_project(request, "/ssh-keys"), key->id);
}

void page_show_keys(Request *request) {
    View *view = frame_view(request, NAV_SSH_KEYS);
    SshKeyList keys = ssh_key_list_all(request->ctx, request->project->id);
    FOR_EACH (key, keys)
        add_row(request, view, key);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    if (request->project->role >= ROLE_RESEARCHER)
        view_set(view, "add_url", url_in_project(request, "/ssh-keys/new"));
    frame_send(request, "console/access/ssh_keys/list.cs", view);
}

void page_show_add_key(Request *request) {
    const char *list_url = url_in_project(request, "/ssh-keys");
    View *view = dialog_view(request, NAV_SSH_KEYS, list_url);
    view_set(view, "dialog.url", list_url);
    fields_add(request, view, &SSH_KEY_INPUT, NULL);
    frame_send(request, "console/access/ssh_keys/add.cs", view);
}

void page_add_key(Request *request) {
    SshKeyRequest wanted = {0};
    input_read(request, &SSH_KEY_INPUT, &wanted);
    const SshKey *key = ssh_key_add(request->ctx, request->project, wanted.name, wanted.public_key);
    if (key)
        respond_notice(request, url_in_project(request, "/ssh-keys"), "Added the key %s.", key->name);
    else
        page_show_add_key(request);
}

static const SshKey *find_key(Request *request) {
    return ssh_key_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

static void send_dialog(Request *request, const SshKey *key) {
    View *view = dialog_view(request, NAV_SSH_KEYS, url_in_project(request, "/ssh-keys"));
    view_set(view, "key.name", key->name);
    view_set(view, "key.fingerprint", key->fingerprint);
    view_set_texts(view, "clusters", key->clusters);
    view_set_texts(view, "members", key->members);
    view_set_flag(view, "dialog.blocked", key->clusters.count > 0);
    frame_send(request, "console/access/ssh_keys/delete.cs", view);
}

void page_show_delete_key(Request *request) {
    const SshKey *key = find_key(request);
    if (!key)
        return;
    if (ssh_key_is_manageable(request->ctx, request->project, key))
        send_dialog(request, key);
    else
        fail(request->ctx, ERROR_FORBIDDEN, "Only its owner or an admin can delete this key.");
}

void page_delete_key(Request *request) {
    const SshKey *key = find_key(request);
    if (!key)
        return;
    if (ssh_key_delete(request->ctx, request->project, key))
        respond_notice(request, url_in_project(request, "/ssh-keys"), "Deleted the key %s.", key->name);
    else
        send_dialog(request, key);
}
