// Form fields for the macros in macros/fields.cs. Whatever a form shows again passes through here, because a private
// key must not come back, wherever it was pasted.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/kit/shape.h"

// Sets `id`, `name`, `value` and `error` in `field`. `value` and `error` may be NULL.
void field_fill(View *field, const char *name, const char *value, const char *error);

// Adds `form.NAME`, with the context's fault in the field of that name. `name` is a constant.
View *field_add(Request *request, View *view, const char *name, const char *value);

// The same, holding what the request's form sent.
View *field_add_sent(Request *request, View *view, const char *name);

// Adds `form.KEY` for each of the input's fields: as it was typed, or on a GET as `values` (may be NULL) has it. A
// field with a label goes to the list `labelled_fields` instead, which a form dialog shows by itself.
void fields_add(Request *request, View *view, const Shape *input, const void *values);

// Adds a radio button, check box or option to the field's `choices`.
View *field_add_choice(View *field, const char *value, bool chosen);

// A script in the code editor, for the macro in macros/script_field.cs: like `field_add`, with `limit_kib` as well.
View *script_field_add(Request *request, View *view, const char *name, const char *text);

// A file input called `upload`, beside a text area for pasting the same content. A chosen file goes before the text.
// `name` is the text area's.
Bytes upload_field_read(const Request *request, const char *name);

// Adds both fields, with the fault that the model found in `file`. An upload comes back as text, where it can be
// corrected. One that gives no text leaves what was typed alone.
void upload_field_add(Request *request, View *view, const char *name);
