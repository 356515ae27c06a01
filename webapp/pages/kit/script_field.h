// A script in the code editor, for the macro in parts/script_field.cs.
#pragma once

#include "pages/kit/field.h"

// Like `field_add`, with `limit_kib` as well.
View *script_field_add(Request *request, View *view, const char *name, const char *text);
