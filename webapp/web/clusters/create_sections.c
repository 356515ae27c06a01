// The create form's sections that are the same for every plan.
#include "base/unicode.h"
#include "model/access/public_key.h"
#include "model/catalog/image.h"
#include "model/clusters/lifecycle_script.h"
#include "model/clusters/user_script.h"
#include "model/kit/name.h"
#include "model/network/security_group.h"
#include "model/slurm_config/slurm_change.h"
#include "web/clusters/create_form.h"
#include "web/kit/kit.h"
#include "web/slurm_config/editor.h"

static void show_name(const CreateForm *form, View *view) {
    const char *name = form->untouched ? cluster_suggest_name(form->request->ctx) : form->wanted.name;
    view_set_int(field_add(form->request, view, "name", name), "limit", NAME_LIMIT);
}

const CreateSection name_section = {NULL, show_name};

// The model's fields for a key, and this form's: here "name" is the cluster's.
static const struct {
    const char *model;
    const char *form;
} NEW_KEY_FIELDS[] = {{"name", "new_key_name"}, {"public_key", "new_key_text"}};

bool access_has_new_key(const CreateForm *form) {
    return !text_is_empty(form_text(form->request->arena, &form->request->form, "new_key_text"));
}

static void rename_faults(Error *error) {
    FOR_EACH (field, error->fields)
        for (size_t n = 0; n < COUNT_OF(NEW_KEY_FIELDS); n++)
            if (text_equal(field->field, NEW_KEY_FIELDS[n].model))
                field->field = NEW_KEY_FIELDS[n].form;
}

static const SshKey *key_with_fingerprint(SshKeyList keys, const char *fingerprint) {
    FOR_EACH (key, keys)
        if (text_equal(key->fingerprint, fingerprint))
            return key;
    return NULL;
}

// A key that the project has already is chosen, and one without a name is called by its comment or fingerprint.
static const SshKey *find_or_add_key(const CreateForm *form, const char *name, const char *text) {
    Request *request = form->request;
    Context apart = {.arena = request->arena};
    PublicKey parsed;
    if (public_key_parse(&apart, "public_key", text, &parsed)) {
        const SshKey *known = key_with_fingerprint(form->keys, parsed.fingerprint);
        if (known)
            return known;
        name = text_or(
            name, text_or(unicode_length(parsed.comment) <= LABEL_LIMIT ? parsed.comment : NULL, parsed.fingerprint));
    }
    return ssh_key_add(request->ctx, request->project, name, text);
}

bool access_add_new_key(CreateForm *form) {
    Request *request = form->request;
    const char *name = form_text(request->arena, &request->form, "new_key_name");
    const char *text = text_or(form_raw(&request->form, "new_key_text"), "");
    const SshKey *key = find_or_add_key(form, name, text);
    if (!key)
        rename_faults(&request->ctx->error);
    else if (!text_list_has(form->wanted.ssh_keys, key->name))
        text_list_add(request->arena, &form->wanted.ssh_keys, key->name);
    return key != NULL;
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
    FOR_EACH (key, form->keys) {
        View *choice = field_add_choice(field, key->name, text_list_has(form->wanted.ssh_keys, key->name));
        view_set(choice, "fingerprint", key->fingerprint);
        view_set(choice, "owner", key->owner);
    }
    view_set_flag(field, "single", form->wanted.ssh_keys.count == 1);
    show_new_key(form, view);
}

const CreateSection access_section = {NULL, show_access};

static void show_groups(const CreateForm *form, View *view) {
    SecurityGroupList groups = security_group_list(form->request->ctx, form->request->project->id);
    View *field = field_add(form->request, view, "security_groups", NULL);
    FOR_EACH (group, groups) {
        bool wanted =
            form->untouched ? text_equal(group->name, "ssh") : text_list_has(form->wanted.security_groups, group->name);
        View *choice = field_add_choice(field, group->name, wanted && group->allows_ssh);
        view_set(choice, "description", group->description);
        view_set_flag(choice, "disabled", !group->allows_ssh);
    }
}

const CreateSection security_group_section = {NULL, show_groups};

static const char *fault_of_upload(Context *ctx, const FormField *file) {
    Context apart = {.arena = ctx->arena};
    user_script_check_file(&apart, "lifecycle_file", file->file_name, file->value);
    return apart.error.message;
}

// A file input cannot be filled in again. So an upload becomes the editor's text, where it outlasts a refusal.
static void read_lifecycle(CreateForm *form, const Form *sent) {
    Context *ctx = form->request->ctx;

    const FormField *file = form_file(sent, "lifecycle_file");
    if (!file || failed_fatally(ctx))
        return;
    const char *draft = user_script_draft(ctx->arena, file->file_name, file->value);
    if (draft)
        form->wanted.lifecycle_script = draft;
    else
        form->upload_fault = fault_of_upload(ctx, file);
}

static void show_lifecycle(const CreateForm *form, View *view) {
    const char *script = form->wanted.lifecycle_script;
    View *field = script_field_add(form->request, view, "lifecycle_script", script);
    view_set_int(field, "minutes", LIFECYCLE_SCRIPT_MINUTES);
    view_set_flag(field, "is_restored", true); // by a browser without scripts, after Back
    view_set_flag(field, "in_use", !text_is_empty(script));
    view_set(field_add(form->request, view, "lifecycle_file", NULL), "error", form->upload_fault);
}

const CreateSection lifecycle_section = {read_lifecycle, show_lifecycle};

static bool intent_is(const CreateForm *form, const char *intent) {
    return text_equal(form_raw(&form->request->form, "intent"), intent);
}

static void read_slurm(CreateForm *form, const Form *sent) {
    Request *request = form->request;
    SlurmConfig draft = slurm_fields_read(request, "slurm.");
    form->wanted.slurm = intent_is(form, "clear-slurm") ? (SlurmConfig){0} : slurm_fields_read(request, "saved_slurm.");
    if (intent_is(form, "save-slurm")) {
        SlurmConfig checked = slurm_change_check_first(request->ctx, &draft);
        if (!failed(request->ctx))
            form->wanted.slurm = checked;
    } else if (draft.extra_conf && text_is_empty(form_raw(sent, "intent"))) {
        // Without JavaScript the form can be submitted while the dialog is open.
        form->wanted.slurm = draft;
    }
}

static bool has_fault(const Error *error) {
    FOR_EACH (field, error->fields)
        if (text_starts_with(field->field, "slurm."))
            return true;
    return false;
}

static Id chosen_image(const CreateForm *form) {
    ImageList images = image_list(form->request->ctx);
    FOR_EACH (image, images)
        if (text_equal(image->name, form->wanted.image))
            return image->id;
    return 0;
}

static void show_slurm(const CreateForm *form, View *view) {
    Request *request = form->request;
    const SlurmConfig *saved = &form->wanted.slurm;
    SlurmConfig draft = slurm_fields_read(request, "slurm.");
    View *section = view_child(view, "saved");
    slurm_fields_add(request, section, "saved_slurm.", saved, NULL, 0);
    view_set(section, "summary", slurm_config_summary(request->arena, saved));
    view_set_flag(section, "touched", text_ends_with(form_raw(&request->form, "intent"), "-slurm"));
    bool stays_open = draft.extra_conf && !intent_is(form, "save-slurm") && !intent_is(form, "cancel-slurm") &&
                      !intent_is(form, "clear-slurm");
    if (intent_is(form, "configure-slurm") || stays_open || has_fault(&request->ctx->error))
        slurm_fields_add(request, view, "slurm.", draft.extra_conf ? &draft : saved, NULL, chosen_image(form));
}

const CreateSection slurm_section = {read_slurm, show_slurm};
