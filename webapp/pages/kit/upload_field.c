#include "pages/kit/upload_field.h"

#include "base/unicode.h"

Bytes upload_field_read(const Request *request, const char *name) {
    const FormField *upload = form_file(&request->form, "upload");
    return upload ? upload->value : bytes_of(form_raw(&request->form, name));
}

void upload_field_add(Request *request, View *view, const char *name) {
    const char *text = unicode_from_file(request->arena, upload_field_read(request, name));
    const char *fault = error_in_field(&request->ctx->error, "file");
    bool is_unread = form_file(&request->form, "upload") && text_is_empty(text);
    View *form = view_child(view, "form");
    field_fill(view_child(form, name), name, is_unread ? form_raw(&request->form, name) : text,
               is_unread ? NULL : fault);
    field_fill(view_child(form, "upload"), "upload", NULL, is_unread ? fault : NULL);
}
