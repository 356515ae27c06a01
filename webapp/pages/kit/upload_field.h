// A file input called `upload`, beside a text area for pasting the same content. A chosen file goes before the text.
#pragma once

#include "pages/kit/field.h"

// `name` is the text area's.
Bytes upload_field_read(const Request *request, const char *name);

// Adds both fields, with the fault that the model found in `file`. An upload comes back as text, where it can be
// corrected. One that gives no text leaves what was typed alone.
void upload_field_add(Request *request, View *view, const char *name);
