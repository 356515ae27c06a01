#include "model/access/ssh_key.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/tables.h"

static void show_dialog(Request *request) {
    const char *list_url = project_url(request->arena, request->project, "/ssh-keys");
    View *view = dialog_view(request, NAV_SSH_KEYS, list_url);
    view_set(view, "dialog.url", list_url);
    field_add_sent(request, view, "name");
    field_add_sent(request, view, "public_key");
    frame_send(request, "console/access/ssh_keys/add.cs", view);
}

static void add_key(Request *request) {
    const char *name = form_text(request->arena, &request->form, "name");
    const char *text = text_or(form_raw(&request->form, "public_key"), "");
    const SshKey *key = ssh_key_add(request->ctx, request->project, name, text);
    if (key)
        respond_redirect(request, project_url(request->arena, request->project, "/ssh-keys"),
                         text_format(request->arena, "Added the key %s.", key->name));
    else
        show_dialog(request);
}

const Route ssh_key_add_routes[] = {
    {"GET", PROJECT_PATH "/ssh-keys/new", show_dialog, ACCESS_RESEARCHER, 0},
    {"POST", PROJECT_PATH "/ssh-keys", add_key, ACCESS_RESEARCHER, 0},
    {0},
};
