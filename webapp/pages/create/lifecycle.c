#include "model/clusters/lifecycle_script.h"
#include "model/clusters/user_script.h"
#include "pages/create/section.h"
#include "pages/kit/script_field.h"

// A file input cannot be filled in again. So an upload becomes the editor's text, where it outlasts a refusal.
static void read_lifecycle(CreateForm *form, const Form *sent) {
    Context *ctx = form->request->ctx;
    form->wanted.lifecycle_script = form_raw(sent, "lifecycle_script");
    const FormField *file = form_file(sent, "lifecycle_file");
    if (!file || failed(ctx))
        return;
    const char *draft = user_script_draft(ctx->arena, file->file_name, file->value);
    if (draft)
        form->wanted.lifecycle_script = draft;
    else if (!user_script_check_file(ctx, "lifecycle_file", file->file_name, file->value))
        form->upload_fault = error_take(ctx).message;
}

static void show_lifecycle(const CreateForm *form, View *view) {
    const char *script = form->wanted.lifecycle_script;
    View *field = script_field_add(form->request, view, "lifecycle_script", script);
    view_set_int(field, "minutes", LIFECYCLE_SCRIPT_MINUTES);
    view_set_flag(field, "in_use", !text_is_empty(script));
    view_set(field_add(form->request, view, "lifecycle_file", NULL), "error", form->upload_fault);
}

const CreateSection lifecycle_section = {read_lifecycle, show_lifecycle};
