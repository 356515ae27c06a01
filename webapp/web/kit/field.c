#include "web/kit/field.h"

#include <inttypes.h>

#include "base/unicode.h"
#include "model/access/public_key.h"
#include "model/clusters/user_script.h"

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

View *script_field_add(Request *request, View *view, const char *name, const char *text) {
    View *field = field_add(request, view, name, text);
    view_set_int(field, "limit_kib", USER_SCRIPT_KIB);
    return field;
}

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

static const char *stored_text(Arena *arena, const Field *field, const void *member) {
    if (field->type == FIELD_TEXT)
        return *(const char *const *)member;
    if (field->type == FIELD_TEXTS)
        return text_join(arena, *(const TextList *)member, ", ");
    if (field->type == FIELD_FLAG)
        return *(const bool *)member ? "yes" : NULL;
    int64_t number = field->type == FIELD_NUMBER ? *(const int64_t *)member : INT64_MIN;
    return number < field->least ? NULL : text_format(arena, "%" PRId64, number);
}

static void add_control(Request *request, View *view, const Field *field, const char *value) {
    View *control = view_append(view, "labelled_fields");
    field_fill(control, field->key, value, error_in_field(&request->ctx->error, field->key));
    view_set(control, "label", field->label);
    view_set(control, "hint", field->about);
    view_set_flag(control, "is_flag", field->type == FIELD_FLAG);
    if (field->flags & FIELD_REQUIRED)
        view_format(control, "missing", "%s is required", field->label);
}

void fields_add(Request *request, View *view, const Shape *input, const void *values) {
    for (const Field *field = input->fields; field->type; field++) {
        const void *member = values ? (const char *)values + field->offset : NULL;
        if (field->type == FIELD_PART) {
            fields_add(request, view, field->shape, member);
            continue;
        }
        const char *value = member && request_is_read(request) ? stored_text(request->arena, field, member)
                                                               : form_raw(&request->form, field->key);
        if (field->label)
            add_control(request, view, field, value);
        else
            field_add(request, view, field->key, value);
    }
}
