#include "pages/kit/field.h"

#include "model/access/public_key.h"

static const char PRIVATE_KEY_REMOVED[] = "That was a private key. It was not stored; share only the .pub file";

void field_fill(View *field, const char *name, const char *value, const char *error) {
    bool secret = !text_is_empty(value) && public_key_is_private(value);
    view_set(field, "id", name);
    view_set(field, "name", name);
    view_set(field, "value", secret ? NULL : value);
    view_set(field, "error", secret ? PRIVATE_KEY_REMOVED : error);
}

View *field_add(Request *request, View *view, const char *name, const char *value) {
    View *field = view_child(view_child(view, "form"), name);
    field_fill(field, name, value, error_in_field(&request->ctx->error, name));
    return field;
}

View *field_add_sent(Request *request, View *view, const char *name) {
    return field_add(request, view, name, form_raw(&request->form, name));
}

View *field_add_choice(View *field, const char *value, bool chosen) {
    View *choice = view_append(field, "choices");
    view_set(choice, "value", value);
    view_set_flag(choice, "chosen", chosen);
    return choice;
}
