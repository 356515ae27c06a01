// Form fields for the macros in parts/fields.cs. Whatever a form shows again passes through here, because a private
// key must not come back, wherever it was pasted.
#pragma once

#include "base/template.h"
#include "http/request.h"

// Sets `id`, `name`, `value` and `error` in `field`. `value` and `error` may be NULL.
void field_fill(View *field, const char *name, const char *value, const char *error);

// Adds `form.NAME`, with the context's fault in the field of that name. `name` is a constant.
View *field_add(Request *request, View *view, const char *name, const char *value);

// The same, holding what the request's form sent.
View *field_add_sent(Request *request, View *view, const char *name);

// Adds a radio button, check box or option to the field's `choices`.
View *field_add_choice(View *field, const char *value, bool chosen);
