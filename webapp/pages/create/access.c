#include "pages/create/section.h"

// The model's fields for a key, and this form's: here "name" is the cluster's.
static const struct {
    const char *model;
    const char *form;
} NEW_KEY_FIELDS[] = {{"name", "new_key_name"}, {"public_key", "new_key_text"}};

bool access_has_new_key(const CreateForm *form) {
    return !text_is_empty(form_text(form->request->arena, &form->request->form, "new_key_text"));
}

static void rename_faults(Error *error) {
    for (size_t i = 0; i < error->fields.count; i++)
        for (size_t n = 0; n < COUNT_OF(NEW_KEY_FIELDS); n++)
            if (text_equal(error->fields.items[i].field, NEW_KEY_FIELDS[n].model))
                error->fields.items[i].field = NEW_KEY_FIELDS[n].form;
}

bool access_add_new_key(CreateForm *form) {
    Request *request = form->request;
    const char *name = form_text(request->arena, &request->form, "new_key_name");
    const char *text = text_or(form_raw(&request->form, "new_key_text"), "");
    const SshKey *key = ssh_key_add(request->ctx, request->project, name, text);
    if (key)
        text_list_add(request->arena, &form->wanted.ssh_keys, key->name);
    else
        rename_faults(&request->ctx->error);
    return key != NULL;
}

static void read_access(CreateForm *form, const Form *sent) {
    form->wanted.ssh_keys = form_texts(form->request->arena, sent, "ssh_keys");
}

static void show_new_key(const CreateForm *form, View *view) {
    Request *request = form->request;
    bool in_use = false;
    for (size_t i = 0; i < COUNT_OF(NEW_KEY_FIELDS); i++) {
        const char *name = NEW_KEY_FIELDS[i].form;
        const char *value = form->key_added ? NULL : form_raw(&request->form, name);
        field_add(request, view, name, value);
        in_use = in_use || !text_is_empty(value) || error_in_field(&request->ctx->error, name);
    }
    view_set_flag(view, "new_key_open", in_use || form->keys.count == 0);
    view_set_flag(view, "key_added", form->key_added);
}

static void show_access(const CreateForm *form, View *view) {
    View *field = field_add(form->request, view, "ssh_keys", NULL);
    for (size_t i = 0; i < form->keys.count; i++) {
        const SshKey *key = &form->keys.items[i];
        View *choice = field_add_choice(field, key->name, text_list_has(form->wanted.ssh_keys, key->name));
        view_set(choice, "fingerprint", key->fingerprint);
        view_set(choice, "owner", key->owner);
    }
    view_set_flag(field, "single", form->wanted.ssh_keys.count == 1);
    show_new_key(form, view);
}

const CreateSection access_section = {read_access, show_access};
