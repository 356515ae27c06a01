// A form's body: URL-encoded, or multipart/form-data (RFC 7578), whose uploads come through byte for byte (no I/O).
#pragma once

#include "http/form.h"

// Fails with ERROR_MALFORMED or ERROR_TOO_LARGE.
bool form_parse_body(Context *ctx, const char *content_type, Bytes body, Form *form);
