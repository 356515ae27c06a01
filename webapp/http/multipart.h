// multipart/form-data (RFC 7578). Uploads come through byte for byte.
#pragma once

#include "http/form.h"

bool multipart_parse(Context *ctx, const char *content_type, Bytes body, Form *form);
