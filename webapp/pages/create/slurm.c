// What was saved travels in hidden fields. The dialog edits a draft, so that Cancel has something to go back to.
#include "model/catalog/image.h"
#include "model/slurm_config/slurm_change.h"
#include "pages/configure/fields.h"
#include "pages/create/section.h"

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
    for (size_t i = 0; i < error->fields.count; i++)
        if (text_starts_with(error->fields.items[i].field, "slurm."))
            return true;
    return false;
}

static Id chosen_image(const CreateForm *form) {
    ImageList images = image_list(form->request->ctx);
    for (size_t i = 0; i < images.count; i++)
        if (text_equal(images.items[i].name, form->wanted.image))
            return images.items[i].id;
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
